#pragma once

#include "engine/io/ffmpeg.h"
#include "engine/io/orientation.h"

#include <vector>

namespace ocellus {

/// A place where decoding can start.
struct KeyFrame {
    std::int64_t shownAt = 0;   ///< Its presentation time stamp
    std::int64_t decodedAt = 0; ///< Its decoding time stamp, by which some containers seek
};

/// The main video stream of a file, read forwards. For one thread at a time.
class VideoDecoder {
public:
    explicit VideoDecoder(const std::string& path);

    AVFormatContext& container() const { return *container_; }
    AVStream& stream() const { return *stream_; }
    Orientation orientation() const;

    /// The next packet of any stream, or null at the end. It is valid until the next call.
    const AVPacket* nextPacket();

    /// The next frame in the order of showing, or null at the end.
    ffmpeg::Owner<AVFrame> nextFrame();

    /// Makes the key frame the next to be decoded. False if the container overshot it; the decoder is then spent.
    bool seek(const KeyFrame& key);

    /// The same, by reading on and never seeking.
    bool skipTo(const KeyFrame& key);

    /// Whether the packets so far have brought more than one palette. Seeking would then lose the right one.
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
};

} // namespace ocellus
