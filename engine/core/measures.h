#pragma once

#include "engine/core/findings.h"

// What measuring adds to a frame's findings. The work is in engine/measure.

namespace ocellus {

enum class LengthUnit { Pixel, Nanometre, Micrometre, Millimetre, Inch };

/// A part of the frame, in the coordinates of findings.
struct Region {
    enum class Form { Rectangle, Ellipse, Polygon };

    Form form = Form::Rectangle;
    std::vector<Point> points; ///< A polygon's corners, or two opposite ones of the box round the others
    bool isLeftOut = false;
    bool operator==(const Region&) const = default;
};

/// How far a circle went in each frame since it was last seen, and how long such a frame took.
struct Stride {
    float x, y;
    float seconds;
    bool operator==(const Stride&) const = default;
};

struct CircleFacts {
    std::optional<float> brightness;
    bool isManual = false;
    int track = 0; ///< From 1, and 0 for none
    std::optional<Stride> stride;
    bool operator==(const CircleFacts&) const = default;
};

struct Measures {
    LengthUnit unit = LengthUnit::Micrometre; ///< For a frame that has a pixel size
    std::vector<CircleFacts> circles;         ///< One for each circle, or none before they are measured
    std::vector<std::vector<Point>> trails;   ///< Where tracked circles have lately been, oldest first
    std::vector<Region> regions;
    bool isTracked = false;

    CircleFacts factsOf(std::size_t circle) const { return circle < circles.size() ? circles[circle] : CircleFacts(); }
    bool operator==(const Measures&) const = default;
};

} // namespace ocellus
