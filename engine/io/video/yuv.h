#pragma once

#include "engine/data/yuv_image.h"

// Conversions for the usual 8-bit video, several times as fast as swscale's exact ones. They round once.

namespace ocellus::io {

/// Interpolates chroma bilinearly, on several threads. kernels/common/yuv.cl gives the same bytes.
Image rgbOf(const YuvImage& yuv, const Allocator& allocate = allocateOnHeap);

/// Fills 4:2:0 planes of an even size, in the default coding, from 8-bit RGB. A last odd row or column is repeated.
void convertToYuv(const Image& rgb, const YuvImage& yuv);

} // namespace ocellus::io
