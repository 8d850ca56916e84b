#pragma once

#include "engine/ops/particles/foreground.h"

namespace ocellus::ops::particles {

/// The filter's response to each of these, at a height or a standard deviation of 1: a Gaussian spot of the expected
/// size, white noise, and a single pixel.
struct SpotGains {
    float toSpot, toNoise, toPixel;
};

/// `sign` is 1 for bright spots, and -1 for dark ones.
struct SpotLevels {
    float sign, minResponse;
};

/// The variances of the two blurs, and the step of the differences from which a spot's size is measured, in pixels.
struct SpotScale {
    float innerVariance, outerVariance;
    int step;
};

/// `position` is that of the pixel with the strongest response, in reading order. `variance` is that of a Gaussian
/// profile within the slice, which noise can make negative.
struct Spot {
    std::uint32_t position;
    float x, y, z, contrast, variance;
};

/// The difference of Gaussians for spots of one size, and what a maximum must pass.
struct SpotFilter {
    SpotFilter(double diameter, Spacing voxel, bool isVolume);

    /// That of the disc or ball that the filter would take for the same size, within a factor of 4 of the expected one.
    float radiusOf(const Spot& spot) const;

    Spacing spacing;
    int dimensions;
    double expectedRadius;
    double innerSigma, outerSigma;
    SpotGains gains{};
    SpotScale scale{};
    std::vector<std::array<int, 2>> ring; ///< Offsets that go once around a spot, within its slice

    ChannelRange channels;
    Polarity polarity = Polarity::Auto;
    std::optional<double> minContrast;
    float contrastFloor = 0; ///< The least that an automatic `minContrast` can be
};

namespace reference {

/// In reading order.
std::vector<Spot> findSpots(std::span<const Image> slices, const SpotFilter& filter);

} // namespace reference
} // namespace ocellus::ops::particles
