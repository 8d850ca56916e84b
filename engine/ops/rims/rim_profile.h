#pragma once

#include "engine/data/shapes.h"
#include "engine/ops/rims/rim.h"

namespace ocellus::ops {

/// What lies across a rim, in the image's pixels. A rim is either a step in brightness, or one side of a line.
///
/// Blur pushes the two edges of a thin line apart, so their distance is no measure of its width. Such a line is given
/// no width, and both of its sides lie on its centre.
struct RimProfile {
    float pixel = 1;     ///< The size of a pixel of the level on which it was measured
    float contrast = 0;  ///< In proportion to the height of the step
    float edge = 0;      ///< The equivalent radius of the edge, corrected for blur
    float toCentre = 0;  ///< From the edge outwards to the centre of its line; 0 for a step
    float halfWidth = 0; ///< Of the line

    static RimProfile of(const Rim& rim);

    float outerRadius() const { return edge + toCentre + halfWidth; }
    float innerRadius() const { return edge + toCentre - halfWidth; }

    /// That of the side that this rim is.
    float ownRadius() const { return toCentre > 0 ? innerRadius() : outerRadius(); }

    /// The rim's ellipse, moved along its normals to have that equivalent radius.
    Ellipse ellipseOf(const Rim& rim, float radius) const;
};

} // namespace ocellus::ops
