#pragma once

#include "engine/ops/filter/convolution.h"

namespace ocellus {

/// FFT blocks overlap by the weights' size, so larger weights leave too little output per block.
constexpr int maxFftWeightsSize = 449;

/// Whether convolveFft() is faster than convolve(). The answer is the same for all tiles of an image.
bool isFftFaster(const Tile& tile, Size weights);

/// Like convolve(), by FFT. Outputs that the FFT's rounding error would swamp are summed directly.
void convolveFft(Recorder& recorder, const DeviceImage& input, const DeviceImage& output, const Matrix& weights,
                 Border border);

} // namespace ocellus
