#pragma once

#include "engine/io/video/yuv.h"

// RAII wrappers for FFmpeg's objects, and its error codes as exceptions.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>
#include <optional>
#include <string>

namespace ocellus::io::ffmpeg {

/// The deleter for FFmpeg's objects.
struct Free {
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVCodecParserContext* parser) const { av_parser_close(parser); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
    void operator()(AVFormatContext* file) const;
};

template <typename Resource>
using Owner = std::unique_ptr<Resource, Free>;

/// Throws std::bad_alloc if an FFmpeg allocator returned null.
template <typename Resource>
Resource* allocated(Resource* resource)
{
    return resource ? resource : throw std::bad_alloc();
}

/// Returns `result`, or throws an Error that explains it if it is negative.
int check(int result);

/// Opens a local video file only: no playlist, device or network address. Throws if it is not a video.
Owner<AVFormatContext> openContainer(const std::string& path);

/// The metadata key that marks a recording of a camera, whose last frame may be incomplete after a crash.
constexpr const char* recordingTag = "ocellus_recording";

inline bool isRecording(const AVFormatContext& file)
{
    return av_dict_get(file.metadata, recordingTag, nullptr, 0) != nullptr;
}

bool isAvi(const AVFormatContext& file);

/// The stream's 3×3 display matrix, or null.
const std::int32_t* displayMatrixOf(const AVStream& stream);

/// Opens the file for writing.
Owner<AVFormatContext> createMp4(const std::string& path);

Owner<AVFrame> allocateFrame(int width, int height, AVPixelFormat format);

const AVPixFmtDescriptor& formatOf(const AVFrame& frame);

/// The bits of one sample.
int depthOf(const AVFrame& frame);

/// None unless the frame is 8-bit YUV in three planes, with chroma at half or full resolution. It shares the pixels.
std::optional<YuvImage> yuvImageOf(const AVFrame& frame);

/// Converts between pixel formats with exact rounding and interpolated chroma, using the frames' stated colour matrix
/// and range. It uses several threads, since that is slower than decoding.
class Converter {
public:
    /// `to` must come from allocateFrame(), and may have another size.
    void convert(const AVFrame& from, AVFrame& to);

private:
    /// Width, height and pixel format, of the source and then of the target.
    using Conversion = std::array<int, 6>;

    void prepareFor(const Conversion& conversion, int threads);

    Conversion conversion_{};
    Owner<SwsContext> scaler_;
};

} // namespace ocellus::io::ffmpeg
