#pragma once

#include "engine/core/image.h"

namespace ocellus {

/// A small random change of an image, which stands in for another device's rounding.
struct Dither {
    /// Which samples change alike. Noise estimates skip flat areas and runs of equal values, and would take a dither of
    /// those for the image's noise.
    enum class Grouping { Blocks, FlatAreas, EqualValues };

    double amplitude = 0; ///< The largest relative change. A negative one gives the opposite change.
    std::uint64_t seed = 1;
    Grouping grouping = Grouping::Blocks;
    int blockSide = 1;

    /// The result is of floats.
    Image applyTo(const Image& image) const;
};

} // namespace ocellus
