#pragma once

#include "engine/diagnostics/verify/pixel_tolerance.h"

namespace ocellus::verify {

/// Common kernel bugs that can be recognised from the pattern of the errors.
enum class DifferenceCause { Unknown, WrongShape, NotANumber, AllZeros, Transposed, Shifted, OnlyAtBorder };

/// The result of comparing a device's image with the reference's.
struct ImageDifference {
    bool agrees = true;
    double maxError = 0; ///< Of the wrong samples if there are any, else of all. Infinite if only one side is finite.
    int x = 0, y = 0, channel = 0; ///< Where maxError is
    double allowed = 0;            ///< The tolerance at that sample
    std::size_t wrong = 0;         ///< How many samples exceed their tolerance
    std::size_t samples = 0;
    DifferenceCause cause = DifferenceCause::Unknown;
    std::string explanation; ///< The cause, in words
    Image image;             ///< The absolute error of each sample

    /// As in "largest error 3.5 at (4, 7); …".
    std::string describe() const;
};

/// Counts the samples beyond their tolerance. Returns 0 if all of them are acceptable outliers. The shapes must match.
std::size_t countWrongSamples(const Image& got, const PixelTolerance& tolerance);

ImageDifference compareImages(const Image& got, const PixelTolerance& tolerance);

/// Makes no allowance for cancellation or ties. ReferenceCheck does.
ImageDifference compareImages(const Image& got, const Image& expected, ops::Tolerance tolerance = {});

} // namespace ocellus::verify
