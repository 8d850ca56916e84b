#pragma once

#include "engine/io/writer.h"

namespace ocellus::io {

/// Writes the objects' outlines for ImageJ's ROI Manager: a ZIP of ovals or polygons, each assigned to its plane. With
/// several stacks, each gets its own ROI group, and its name as a prefix of its ROIs' names.
std::unique_ptr<Writer> openRoiWriter(const std::string& path, int frameCount);

} // namespace ocellus::io
