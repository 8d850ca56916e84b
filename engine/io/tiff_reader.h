#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// The pages of a TIFF as frames, past its thumbnails. Any number of threads can read at once.
std::unique_ptr<FrameSource> openTiff(const std::string& path);

} // namespace ocellus
