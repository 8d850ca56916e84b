#pragma once

#include "engine/data/frame.h"

namespace ocellus::io {

/// One JPEG image, or all the frames of a raw Motion JPEG stream, which has no frame rate.
std::unique_ptr<FrameSource> openJpeg(const std::string& path);

} // namespace ocellus::io
