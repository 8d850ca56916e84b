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

/// `position` is that of the pixel with the strongest response, in reading order.
struct Spot {
    std::uint32_t position;
    float x, y, z, contrast, radius;
};

/// The difference of Gaussians for spots of one size, and what a maximum must pass.
struct SpotFilter {
    SpotFilter(double diameter, Spacing voxel, bool isVolume);

    Spacing spacing;
    float expectedRadius;
    double innerSigma, outerSigma;
    SpotGains gains{};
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
