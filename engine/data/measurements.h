#pragma once

#include "engine/data/detections.h"

// The data that measuring adds to a frame's detections. engine/analysis computes it.

namespace ocellus::inline data {

/// The unit in which lengths are reported.
enum class LengthUnit { Pixel, Nanometre, Micrometre, Millimetre, Inch };

/// A region of interest (or, if `isExcluded`, a region to ignore), in frame coordinates.
struct Region {
    enum class Kind { Rectangle, Ellipse, Polygon };

    Kind kind = Kind::Rectangle;
    std::vector<Point> points; ///< A polygon's vertices; otherwise two opposite corners of the bounding box
    bool isExcluded = false;
    bool operator==(const Region&) const = default;
};

/// A tracked circle's movement per frame since it was last seen, and the duration of one such frame.
struct Displacement {
    float x, y;
    float seconds;
    bool operator==(const Displacement&) const = default;
};

/// What is known about a circle beyond its geometry.
struct CircleAttributes {
    std::optional<float> brightness;
    bool isManual = false;
    int track = 0; ///< From 1, and 0 for none
    std::optional<Displacement> displacement;
    bool operator==(const CircleAttributes&) const = default;
};

/// The measurements of one frame.
struct Measurements {
    LengthUnit unit = LengthUnit::Micrometre; ///< Used if the frame has a pixel size
    std::vector<CircleAttributes> circles;    ///< One per circle; empty before measuring
    std::vector<std::vector<Point>> trails;   ///< Recent positions of each tracked circle, oldest first
    std::vector<Region> regions;
    bool isTracked = false;

    CircleAttributes attributesOf(std::size_t circle) const
    {
        return circle < circles.size() ? circles[circle] : CircleAttributes();
    }
    bool operator==(const Measurements&) const = default;
};

} // namespace ocellus::inline data
