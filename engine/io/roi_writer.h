#pragma once

#include "engine/io/writer.h"

namespace ocellus {

/// The circles as a set for ImageJ's ROI Manager: a ZIP of ovals, each on its own plane. If it holds several stacks,
/// each has a group of its own, and its name in front of its ROIs' names.
std::unique_ptr<Writer> openRoiWriter(const std::string& path, int frameCount);

} // namespace ocellus
