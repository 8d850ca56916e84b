#pragma once

#include "engine/ops/filter/convolution.h"

namespace ocellus {

/// Blocks overlap by the size of the weights, and so get little done with any that are larger.
constexpr int maxFftWeightsSize = 449;

/// Whether convolveFft() is the quicker way. It gives the same answer for all tiles of a picture.
bool isFftFaster(const Tile& tile, Size weights);

/// As convolve(). Outputs that are too faint for the rounding error of the transform are summed directly.
void convolveFft(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, const Matrix& weights,
                 Border border);

} // namespace ocellus
