#pragma once

#include "engine/io/float_scaling.h"
#include "engine/io/writer.h"

namespace ocellus {

enum class ImageFormat { Npy, Tiff, Png, Jpeg, Mp4 };

enum class ImagePurpose {
    Analysis, ///< The values matter, so no lossy format will do
    Display,  ///< 8-bit RGB, to look at
};

/// By the name's ending. Throws if that format does not suit the use, or cannot hold so many frames.
ImageFormat imageFormatOf(const std::string& path, ImagePurpose use, int frameCount);

struct ImageWriterOptions {
    int frameCount = 1;
    std::optional<double> frameRate;
    std::function<void(const std::string&)> onWarning;

    /// The files of one run must share it, by copying one ImageWriterOptions.
    std::shared_ptr<FloatScaling> scaling = std::make_shared<FloatScaling>();
};

/// Writes each result's `picture`.
std::unique_ptr<Writer> openImageWriter(const std::string& path, ImagePurpose use, const ImageWriterOptions& options);

// One for each format, each in a file of its own.
std::unique_ptr<Writer> openNpyWriter(const std::string& path);
std::unique_ptr<Writer> openTiffWriter(const std::string& path, const ImageWriterOptions& options);
std::unique_ptr<Writer> openStillWriter(const std::string& path, ImageFormat format, const ImageWriterOptions& options);
std::unique_ptr<Writer> openVideoWriter(const std::string& path, const ImageWriterOptions& options);

} // namespace ocellus
