#pragma once

#include "engine/data/frame.h"

namespace ocellus::io {

/// Opens a video for frame-exact access, with its orientation applied. Concurrent reads are serialised.
std::unique_ptr<FrameSource> openVideo(const std::string& path);

} // namespace ocellus::io
