#pragma once

#include "engine/data/frame.h"

namespace ocellus::io {

/// Opens a Phantom camera's .cine file, with its raw counts and its own time stamps.
std::unique_ptr<FrameSource> openCine(const std::string& path);

} // namespace ocellus::io
