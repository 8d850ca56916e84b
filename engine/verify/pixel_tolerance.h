#pragma once

#include "engine/ops/operation.h"

namespace ocellus {

/// Infinite where only one of the two is a number.
double errorBetween(float got, float expected);

/// How far each sample of a right result may be from the reference's.
class PixelTolerance {
public:
    /// `resultType` is the device's: an integer result must be exact.
    PixelTolerance(const Image& expected, SampleType resultType, Tolerance tolerance = {},
                   SpatialEffect spatialEffect = SpatialEffect::ShiftInvariant);

    /// Allows for how much the reference itself changed, from `plain` to `dithered`, when its input was dithered.
    void widen(const Image& plain, const Image& dithered);

    /// As floats.
    const Image& expected() const { return expected_; }
    float allowedAt(std::size_t sample) const { return allowed_[sample]; }
    std::size_t maxOutliers() const { return maxOutliers_; }

    /// Whether the value could come from a boundary that runs beside this sample, and moved across it.
    bool isLikeNeighbours(std::size_t sample, float value) const;

private:
    Image expected_;
    bool isInteger_;
    std::size_t maxOutliers_;
    std::vector<float> allowed_;
};

} // namespace ocellus
