#pragma once

#include "engine/data/frame.h"

namespace ocellus::io {

/// Opens an astronomy camera's SER file, with its raw counts and the time stamps in its trailer.
std::unique_ptr<FrameSource> openSer(const std::string& path);

} // namespace ocellus::io
