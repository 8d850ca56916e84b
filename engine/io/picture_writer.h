#pragma once

#include "engine/io/float_scaling.h"
#include "engine/io/writer.h"

namespace ocellus {

enum class PictureFormat { Npy, Tiff, Png, Jpeg, Mp4 };

enum class PictureUse {
    Measured, ///< The values matter, so no lossy format will do
    Shown,    ///< 8-bit RGB, to look at
};

/// By the name's ending. Throws if that format does not suit the use, or cannot hold so many frames.
PictureFormat pictureFormatOf(const std::string& path, PictureUse use, int frameCount);

struct PictureOptions {
    int frameCount = 1;
    std::optional<double> frameRate;
    std::function<void(const std::string&)> onWarning;

    /// The files of one run must share it, by copying one PictureOptions.
    std::shared_ptr<FloatScaling> scaling = std::make_shared<FloatScaling>();
};

/// Writes each result's `picture`.
std::unique_ptr<Writer> openPictureWriter(const std::string& path, PictureUse use, const PictureOptions& options);

// One for each format, each in a file of its own.
std::unique_ptr<Writer> openNpyWriter(const std::string& path);
std::unique_ptr<Writer> openTiffWriter(const std::string& path, const PictureOptions& options);
std::unique_ptr<Writer> openStillWriter(const std::string& path, PictureFormat format, const PictureOptions& options);
std::unique_ptr<Writer> openVideoWriter(const std::string& path, const PictureOptions& options);

} // namespace ocellus
