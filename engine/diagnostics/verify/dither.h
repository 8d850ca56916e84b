#pragma once

#include "engine/data/image.h"

namespace ocellus::verify {

/// A small random perturbation of an image, which simulates another device's rounding errors.
struct Dither {
    /// Which samples get the same perturbation. Noise estimates skip flat areas and runs of equal values, so perturbing
    /// those independently would be mistaken for image noise.
    enum class Grouping { Blocks, FlatAreas, EqualValues };

    double amplitude = 0; ///< The largest relative change. A negative one gives the opposite change.
    std::uint64_t seed = 1;
    Grouping grouping = Grouping::Blocks;
    int blockSide = 1;

    /// Returns a float image.
    Image applyTo(const Image& image) const;
};

} // namespace ocellus::verify
