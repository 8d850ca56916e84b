#pragma once

#include "engine/io/writer.h"

namespace ocellus {

/// The circles as a set for ImageJ's ROI Manager: a ZIP of ovals, each on its own slice if there are several.
std::unique_ptr<Writer> openRoiWriter(const std::string& path, int frameCount);

} // namespace ocellus
