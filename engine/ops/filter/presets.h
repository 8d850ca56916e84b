#pragma once

#include "engine/core/matrix.h"

#include <array>
#include <string_view>

namespace ocellus {

enum class Preset { Box, Sharpen, SobelX, SobelY, Laplacian, Emboss, Motion, Disc };

inline constexpr std::array<std::string_view, 8> presetNames{"box",       "sharpen", "sobel-x", "sobel-y",
                                                             "laplacian", "emboss",  "motion",  "disc"};

/// Box, motion and disc are means over `size` pixels, and motion runs at `degrees`. The others are always 3×3.
Matrix presetWeights(Preset preset, int size, double degrees);

/// Scaled to sum to one. Throws if they sum to nothing.
Matrix normalised(Matrix weights);

} // namespace ocellus
