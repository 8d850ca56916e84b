#pragma once

#include "engine/core/appearance.h"
#include "engine/io/writer.h"

namespace ocellus {

enum class SvgBackground { Transparent, Image };

/// One frame's findings as vectors in the picture's pixels, with a group for each layer that is shown.
std::unique_ptr<Writer> openSvgWriter(const std::string& path, SvgBackground ground, const Appearance& appearance);

} // namespace ocellus
