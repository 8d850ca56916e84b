#pragma once

#include "engine/core/frame.h"
#include "engine/io/file_type.h"

namespace ocellus {

/// A PNG, JPEG, WebP or BMP, turned upright by its EXIF orientation.
std::unique_ptr<FrameSource> openStill(const std::string& path, FileType type);

} // namespace ocellus
