#pragma once

#include "engine/verify/pixel_tolerance.h"

namespace ocellus {

/// The mistakes that leave a pattern of their own.
enum class DifferenceCause { Unknown, WrongShape, NotANumber, AllZeros, Transposed, Shifted, OnlyAtBorder };

struct ImageDifference {
    bool agrees = true;
    double largest = 0; ///< Among the wrong samples, if any. Infinite where only one of the two is a number.
    int x = 0, y = 0, channel = 0;
    double allowed = 0;    ///< At that sample
    std::size_t wrong = 0; ///< Samples that are further off than their tolerance
    std::size_t samples = 0;
    DifferenceCause cause = DifferenceCause::Unknown;
    std::string explanation; ///< Of the cause
    Image image;             ///< The size of each error

    /// As in "largest error 3.5 at (4, 7); …".
    std::string describe() const;
};

/// Those beyond their tolerance, or none if they are as few outliers as it allows. The shapes must be the same.
std::size_t countWrongSamples(const Image& got, const PixelTolerance& tolerance);

ImageDifference compareImages(const Image& got, const PixelTolerance& tolerance);

/// With no allowance for cancellation or ties, which only a ReferenceCheck can know of.
ImageDifference compareImages(const Image& got, const Image& expected, Tolerance leeway = {});

} // namespace ocellus
