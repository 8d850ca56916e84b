#pragma once

#include "engine/cl/recorder.h"
#include "engine/core/settings.h"
#include "engine/ops/operation.h"

#include <array>
#include <optional>

namespace ocellus {

/// What lies past the edge of a picture "abcd", with scipy.ndimage's names.
enum class Border : std::int32_t {
    Nearest, ///< aaa|abcd|ddd
    Reflect, ///< cba|abcd|dcb
    Mirror,  ///< dcb|abcd|cba
    Wrap,    ///< bcd|abcd|abc
    Zero,    ///< 000|abcd|000
};

inline constexpr std::array<std::string_view, 5> borderNames{"nearest", "reflect", "mirror", "wrap", "zero"};
inline constexpr ChoiceParameter<Border> borderSetting{.name = "border",
                                                       .label = "Border",
                                                       .options = borderNames,
                                                       .defaultValue = Border::Nearest,
                                                       .help = "What is taken to lie past the picture's edge"};

/// Weights that are the product of one column and one row.
struct SeparableWeights {
    Matrix column;
    Matrix row;
};

/// The factors, if their product equals the weights to within the rounding of a float.
std::optional<SeparableWeights> separate(const Matrix& weights);

/// Cut at four sigma and normalised, as scipy.ndimage does.
SeparableWeights gaussianFactors(double sigma);
int gaussianRadius(double sigma);

Footprint footprintOf(Size weights, Border border);

/// Weights whose size no setting changes need no kernel to stand in for theirs.
enum class WeightsSize { Varies, Fixed };

/// True convolution, of each channel. `output` holds floats.
void convolve(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, const Matrix& weights,
              Border border);
void convolve(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, const SeparableWeights& factors,
              Border border, WeightsSize size = WeightsSize::Varies);

namespace reference {

/// Straight from the definition, in double precision.
Image convolve(const Image& input, const Matrix& weights, Border border);

} // namespace reference
} // namespace ocellus
