#pragma once

#include "engine/batch/renderer.h"

namespace ocellus::render {

/// Writes one frame's detections as vectors in image pixel coordinates, with a group for each visible layer.
std::unique_ptr<io::Writer> openSvgWriter(const std::string& path, batch::SvgBackground background,
                                          const Appearance& appearance);

} // namespace ocellus::render
