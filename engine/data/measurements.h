#pragma once

#include "engine/data/shapes.h"

#include <string>
#include <vector>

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

/// How one frame was measured. The measured values are columns of its tables.
struct Measurements {
    LengthUnit unit = LengthUnit::Micrometre; ///< Used if the frame has a pixel size

    std::vector<std::vector<Point>> trails; ///< Recent positions of each tracked object, oldest first
    std::vector<Region> regions;
    std::vector<Segment> countingLines;
    std::string group; ///< Of the frame's source. Empty if it is in none.
    bool isTracked = false;
    bool removesDrift = false; ///< From trajectories

    bool operator==(const Measurements&) const = default;
};

} // namespace ocellus::inline data
