#pragma once

#include "engine/io/orientation.h"
#include "engine/io/video/ffmpeg.h"

#include <vector>

namespace ocellus::io {

/// A frame at which decoding can start.
struct KeyFrame {
    std::int64_t pts = 0; ///< Its presentation time stamp
    std::int64_t dts = 0; ///< Its decoding time stamp, by which some containers seek
};

/// Decodes a file's main video stream sequentially. Not thread-safe.
class VideoDecoder {
public:
    explicit VideoDecoder(const std::string& path);

    AVFormatContext& container() const { return *container_; }
    AVStream& stream() const { return *stream_; }
    Orientation orientation() const;

    /// The width of an upright pixel divided by its height.
    double sampleAspect() const;

    /// The next packet of any stream, or null at the end. It is valid until the next call.
    const AVPacket* nextPacket();

    /// The next frame in presentation order, or null at the end.
    ffmpeg::Owner<AVFrame> nextFrame();

    /// Seeks so that the key frame is decoded next. False if the container overshot it; the decoder is then unusable.
    bool seek(const KeyFrame& key);

    /// Like seek(), but only reads forward.
    bool skipTo(const KeyFrame& key);

    /// Whether the palette has changed in the packets read so far. Seeking would then lose the right one.
    bool hasChangedPalette() const { return hasChangedPalette_; }

private:
    AVCodecContext& codec();
    void notePalette();
    void attachPalette();

    ffmpeg::Owner<AVFormatContext> container_;
    AVStream* stream_ = nullptr;
    ffmpeg::Owner<AVCodecContext> codec_;
    ffmpeg::Owner<AVPacket> packet_{ffmpeg::allocated(av_packet_alloc())};
    bool hasReadVideoPacket_ = false;
    std::vector<std::uint8_t> palette_; ///< Containers send it with the first packet only
    bool hasChangedPalette_ = false;
    bool isDraining_ = false; ///< The last packet has been sent
    int drainedFrames_ = 0;
};

} // namespace ocellus::io
