#pragma once

#include "engine/io/images/float_scaling.h"
#include "engine/io/writer.h"

namespace ocellus::io {

/// An output format for pixel data.
enum class ImageFormat { Npy, Tiff, Png, Jpeg, Mp4, Zarr };

/// What an output image is for, which limits its formats.
enum class ImagePurpose {
    Analysis, ///< Values must be preserved, so lossy formats are refused
    Display,  ///< 8-bit RGB, for viewing
};

/// The format for the path's extension. Throws if it does not suit the purpose, or cannot hold that many frames.
ImageFormat imageFormatOf(const std::string& path, ImagePurpose purpose, int frameCount);

/// What an image writer needs to know about the run.
struct ImageWriterOptions {
    int frameCount = 1;
    std::optional<double> frameRate; ///< Per second, if the source has one
    std::function<void(const std::string&)> onWarning;

    /// How floats become integers in PNG. It is shared by copies of the options, so all files of a run get one scale.
    std::shared_ptr<FloatScaling> scaling = std::make_shared<FloatScaling>();
};

/// Writes each result's `image`.
std::unique_ptr<Writer> openImageWriter(const std::string& path, ImagePurpose purpose,
                                        const ImageWriterOptions& options);

/// Does the part of a writer's work that can run on any thread.
EncodedFrame encodeFrame(ImageFormat format, const FrameResult& result, const Allocator& allocate);
EncodedFrame encodeStill(ImageFormat format, const FrameResult& result);
EncodedFrame convertForVideo(const Image& image, const Allocator& allocate = allocateOnHeap);

// The writers for each format. A still is a PNG or a JPEG, and holds one frame.
std::unique_ptr<Writer> openNpyWriter(const std::string& path);
std::unique_ptr<Writer> openZarrWriter(const std::string& path);
std::unique_ptr<Writer> openTiffWriter(const std::string& path, const ImageWriterOptions& options);
std::unique_ptr<Writer> openStillWriter(const std::string& path, ImageFormat format, const ImageWriterOptions& options);
std::unique_ptr<Writer> openVideoWriter(const std::string& path, const ImageWriterOptions& options);

} // namespace ocellus::io
