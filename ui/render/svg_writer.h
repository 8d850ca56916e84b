#pragma once

#include "engine/data/appearance.h"
#include "engine/io/writer.h"

namespace ocellus {

/// What lies behind an SVG's vectors.
enum class SvgBackground { Transparent, Image };

/// Writes one frame's detections as vectors in image pixel coordinates, with a group for each visible layer.
std::unique_ptr<Writer> openSvgWriter(const std::string& path, SvgBackground background, const Appearance& appearance);

} // namespace ocellus
