#pragma once

#include "engine/data/frame.h"

namespace ocellus::io {

/// The images of a PBM, PGM, PPM, PAM or PFM file, in their stored values.
std::unique_ptr<FrameSource> openPnm(const std::string& path);

} // namespace ocellus::io
