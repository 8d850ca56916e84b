#pragma once

#include "engine/data/appearance.h"
#include "engine/io/writer.h"

namespace ocellus::render {

/// What lies behind an SVG's vectors.
enum class SvgBackground { Transparent, Image };

/// Writes one frame's detections as vectors in image pixel coordinates, with a group for each visible layer.
std::unique_ptr<io::Writer> openSvgWriter(const std::string& path, SvgBackground background,
                                          const Appearance& appearance);

} // namespace ocellus::render
