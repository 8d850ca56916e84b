#pragma once

#include "engine/data/image.h"
#include "engine/io/video/deinterlace.h"
#include "engine/io/video/ffmpeg.h"

#include <optional>

namespace ocellus::io {

/// Converts a stream's decoded frames to grey or full-range RGB images at the video's bit depth. It does not apply the
/// orientation.
class VideoImageConverter {
public:
    VideoImageConverter(const AVFormatContext& container, const AVStream& stream);

    /// Whether the frame is flagged as two interleaved fields.
    bool isInterlaced(const AVFrame& frame) const { return firstFieldOf(frame) && !isSingleField(frame); }

    /// The frame's planes, if rgbOf() is all that they need.
    std::optional<YuvImage> plainYuvOf(const AVFrame& frame) const;

    /// `neighbour` is the frame before or after an interlaced one, or null.
    Image convert(const AVFrame& frame, const AVFrame* neighbour, const Allocator& allocate);

private:
    std::optional<VideoField> firstFieldOf(const AVFrame& frame) const;
    bool isSingleField(const AVFrame& frame) const;
    Image deinterlaced(const AVFrame& frame, const AVFrame* neighbour, VideoField first, const Allocator& allocate);
    Image pixelsOf(const AVFrame& frame, const Allocator& allocate);
    cv::Mat lookUpPalette(const AVFrame& frame) const;

    ffmpeg::Converter converter_;
    std::optional<VideoField> statedFirstField_;
    bool marksFields_;       ///< False for PNG, where FFmpeg's interlace flag means Adam7.
    bool holdsSingleFields_; ///< HEVC codes each field as a separate half-height frame.
    bool hasTrueAlpha_;      ///< In AVI, the fourth byte of a pixel is often just padding.
    bool ignoresPalette_;    ///< ImageJ's lookup table is for display only.
    bool isRecording_;       ///< Its mosaics are interpolated exactly as they were while the camera ran.
};

} // namespace ocellus::io
