#pragma once

#include "engine/core/detections.h"

// What measuring adds to a frame's findings. The work is in engine/measure.

namespace ocellus {

enum class LengthUnit { Pixel, Nanometre, Micrometre, Millimetre, Inch };

/// A part of the frame, in the coordinates of findings.
struct Region {
    enum class Kind { Rectangle, Ellipse, Polygon };

    Kind kind = Kind::Rectangle;
    std::vector<Point> points; ///< A polygon's corners, or two opposite ones of the box round the others
    bool isExcluded = false;
    bool operator==(const Region&) const = default;
};

/// How far a circle went in each frame since it was last seen, and how long such a frame took.
struct Displacement {
    float x, y;
    float seconds;
    bool operator==(const Displacement&) const = default;
};

struct CircleAttributes {
    std::optional<float> brightness;
    bool isManual = false;
    int track = 0; ///< From 1, and 0 for none
    std::optional<Displacement> displacement;
    bool operator==(const CircleAttributes&) const = default;
};

struct Measurements {
    LengthUnit unit = LengthUnit::Micrometre; ///< For a frame that has a pixel size
    std::vector<CircleAttributes> circles;    ///< One for each circle, or none before they are measured
    std::vector<std::vector<Point>> trails;   ///< Where tracked circles have lately been, oldest first
    std::vector<Region> regions;
    bool isTracked = false;

    CircleAttributes attributesOf(std::size_t circle) const
    {
        return circle < circles.size() ? circles[circle] : CircleAttributes();
    }
    bool operator==(const Measurements&) const = default;
};

} // namespace ocellus
