#pragma once

#include "engine/opencl/recorder.h"
#include "engine/ops/operation.h"
#include "engine/pipeline/settings.h"

#include <array>
#include <optional>

namespace ocellus::ops {

/// Border mode, named as in scipy.ndimage: how an image "abcd" is extended.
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
                                                       .help = "How to pad past the image's edge"};

/// Convolution weights that are the outer product of a column and a row.
struct SeparableWeights {
    Matrix column;
    Matrix row;
};

/// Factorises the weights, if they are separable to within float precision.
std::optional<SeparableWeights> separate(const Matrix& weights);

/// Truncated at four sigma and normalised, as in scipy.ndimage.
SeparableWeights gaussianFactors(double sigma);
int gaussianRadius(double sigma);

Footprint footprintOf(Size weights, Border border);

/// Whether a setting can change the weights' size. If so, a generic kernel runs while the specialised one compiles.
enum class WeightsSize { Varies, Fixed };

/// Convolves each channel (the weights are flipped, unlike in correlation). `output` holds floats.
void convolve(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
              const Matrix& weights, Border border);
void convolve(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
              const SeparableWeights& factors, Border border, WeightsSize size = WeightsSize::Varies);

namespace reference {

/// Straight from the definition, in double precision.
Image convolve(const Image& input, const Matrix& weights, Border border);

} // namespace reference
} // namespace ocellus::ops
