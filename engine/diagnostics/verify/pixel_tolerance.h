#pragma once

#include "engine/ops/operation.h"

namespace ocellus::verify {

/// The absolute error. Infinite if the values differ and one is not finite; two NaNs are equal.
double errorBetween(float got, float expected);

/// The reference's image, with the error that a correct device may have at each sample.
class PixelTolerance {
public:
    /// `resultType` is the sample type of the device's result. An integer result must be exact.
    PixelTolerance(const Image& expected, SampleType resultType, ops::Tolerance tolerance = {},
                   ops::SpatialEffect spatialEffect = ops::SpatialEffect::ShiftInvariant);

    /// Also allows for how much the reference's own output changed, from `plain` to `dithered`, on a dithered input.
    void widen(const Image& plain, const Image& dithered);

    /// The reference's image, as floats.
    const Image& expected() const { return expected_; }
    float allowedAt(std::size_t sample) const { return allowed_[sample]; }
    std::size_t maxOutliers() const { return maxOutliers_; }

    /// Whether the value resembles the sample's neighbours, as when rounding moves a nearby boundary by a pixel.
    bool isLikeNeighbours(std::size_t sample, float value) const;

private:
    Image expected_;
    bool isInteger_;
    std::size_t maxOutliers_;
    std::vector<float> allowed_;
};

} // namespace ocellus::verify
