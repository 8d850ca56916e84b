#pragma once

#include "engine/ops/common/reference.h"
#include "engine/ops/rims/rim.h"
#include "engine/ops/rims/rim_search.h"

// CPU reference of kernels/rims: a full accumulator per level, and least-squares fits to lists of points. It quantises
// as the kernels do, so the two differ only by rounding.

namespace ocellus::ops::reference {

/// One level of the pyramid, with its pixels.
struct RimLevel {
    PyramidLevel plan;
    Planes planes;
    double noise = 0, contrast = 0;
    double minGradient = 0;
};

/// The unit vector of that ray.
cv::Point2d rayDirection(int ray);

/// With `near`, tries only the centres from which a rim could reach that point of the level.
std::vector<rim_kernels::Hypothesis> findHypotheses(const RimLevel& level, int index, const RimSearch& search,
                                                    std::optional<cv::Point2d> near);

std::optional<Rim> refineHypothesis(std::span<const RimLevel> levels, const rim_kernels::Hypothesis& hypothesis,
                                    const RimModel& model);

/// With `near`, rims that are far from that point may be left out.
std::vector<Rim> findRims(const Image& input, const RimSearch& search, std::optional<Point> near = {});

} // namespace ocellus::ops::reference
