#pragma once

#include "engine/ops/operation.h"

namespace ocellus {

/// The mistakes that leave a pattern of their own.
enum class Cause { Unknown, OtherShape, NotANumber, AllZeros, Transposed, Shifted, OnlyAtBorder };

struct PictureDifference {
    bool agrees = true;
    double largest = 0; ///< Infinite where only one of the two is a number
    int x = 0, y = 0, channel = 0;
    double allowed = 0;
    std::size_t wrong = 0; ///< Samples that are further off than that
    std::size_t samples = 0;
    Cause cause = Cause::Unknown;
    std::string explanation; ///< Of the cause
    Image picture;           ///< The size of each error

    /// As in "largest error 3.5 at (4, 7); …".
    std::string describe() const;
};

PictureDifference comparePictures(const Image& got, const Image& expected, Leeway leeway = {});

} // namespace ocellus
