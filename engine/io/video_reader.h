#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// A video's frames by their exact numbers, upright. Reads from several threads take turns.
std::unique_ptr<FrameSource> openVideo(const std::string& path);

} // namespace ocellus
