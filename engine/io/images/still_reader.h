#pragma once

#include "engine/data/frame.h"
#include "engine/io/file_type.h"

#include <opencv2/core/mat.hpp>

namespace ocellus::io {

/// A PNG, JPEG, WebP or BMP, turned upright by its EXIF orientation.
std::unique_ptr<FrameSource> openStill(const std::string& path, FileType type);

/// The same from its bytes.
Image decodeStill(std::string_view bytes, FileType type, const Allocator& allocate);

/// Decodes a PNG or WebP to four channels, without applying its orientation.
cv::Mat decodeRgba(std::string_view bytes);

} // namespace ocellus::io
