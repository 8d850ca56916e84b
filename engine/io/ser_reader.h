#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// An astronomy camera's SER file, in its stored counts and with the times in its trailer.
std::unique_ptr<FrameSource> openSer(const std::string& path);

} // namespace ocellus
