#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// A Phantom camera's .cine file, in its stored counts and with its own time stamps.
std::unique_ptr<FrameSource> openCine(const std::string& path);

} // namespace ocellus
