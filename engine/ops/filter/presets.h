#pragma once

#include "engine/pipeline/matrix.h"

#include <array>
#include <string_view>

namespace ocellus::ops {

/// Built-in convolution weights.
enum class Preset { Box, Sharpen, SobelX, SobelY, Laplacian, Emboss, Motion, Disc };

inline constexpr std::array<std::string_view, 8> presetNames{"box",       "sharpen", "sobel-x", "sobel-y",
                                                             "laplacian", "emboss",  "motion",  "disc"};

/// Box, motion and disc average over `size` pixels, and `degrees` is the motion's direction. The others are 3×3.
Matrix presetWeights(Preset preset, int size, double degrees);

/// Scaled to sum to one. Throws if they sum to zero.
Matrix normalised(Matrix weights);

} // namespace ocellus::ops
