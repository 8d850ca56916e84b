#pragma once

#include "engine/ops/filter/convolution.h"

namespace ocellus::ops {

/// FFT blocks overlap by the weights' size, so larger weights leave too little output per block.
constexpr int maxFftWeightsSize = 449;

/// Whether convolveFft() is faster than convolve(). The answer is the same for all tiles of an image.
bool isFftFaster(const opencl::Tile& tile, Size weights);

/// Like convolve(), by FFT. Outputs that the FFT's rounding error would swamp are summed directly.
void convolveFft(opencl::Recorder& recorder, const opencl::DeviceImage& input, const opencl::DeviceImage& output,
                 const Matrix& weights, Border border);

} // namespace ocellus::ops
