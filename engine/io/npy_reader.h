#pragma once

#include "engine/core/files.h"
#include "engine/core/frame.h"
#include "engine/core/matrix.h"

namespace ocellus {

/// A NumPy array as frames: (H, W), (H, W, C), (N, H, W) or (N, H, W, C). Three axes are colour if the last has 3 or 4.
std::unique_ptr<FrameSource> openNpy(const std::string& path);

/// An array of up to two axes, in double precision. One axis is a row.
Matrix readNpyMatrix(const InputFile& file);

} // namespace ocellus
