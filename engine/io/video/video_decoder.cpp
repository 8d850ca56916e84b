#include "engine/io/video/video_decoder.h"

#include "engine/base/error.h"

#include <algorithm>
#include <cstdlib>

namespace ocellus::io {
namespace {

/// At the end of an MPEG-4 stream, newer FFmpeg repeats an earlier frame for each of its threads whose last packet was
/// a dropped frame. With one thread, that repeat can be told from the frames that were delayed.
bool repeatsFrameAtEnd(const AVCodecParameters& parameters)
{
    return parameters.codec_id == AV_CODEC_ID_MPEG4 && LIBAVCODEC_VERSION_MAJOR >= 60;
}

} // namespace

using ffmpeg::check;

VideoDecoder::VideoDecoder(const std::string& path) : container_(ffmpeg::openContainer(path))
{
    const int index = av_find_best_stream(container_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0)
        throw Error(ErrorKind::File, "it holds no video");
    stream_ = container_->streams[index];
    checkedShape(stream_->codecpar->width, stream_->codecpar->height, 1);
}

Orientation VideoDecoder::orientation() const
{
    // A stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    const std::int32_t* m = ffmpeg::displayMatrixOf(*stream_);
    if (!m)
        return {};
    const bool transposed = std::abs(std::int64_t{m[1]}) > std::abs(std::int64_t{m[0]});
    return {transposed, m[transposed ? 3 : 0] < 0, m[transposed ? 1 : 4] < 0};
}

double VideoDecoder::sampleAspect() const
{
    const AVRational stated = av_guess_sample_aspect_ratio(container_.get(), stream_, nullptr);
    return stated.num > 0 ? av_q2d(orientation().transposed ? av_inv_q(stated) : stated) : 1;
}

AVCodecContext& VideoDecoder::codec()
{
    if (codec_)
        return *codec_;
    const AVCodec* kind = avcodec_find_decoder(stream_->codecpar->codec_id);
    if (!kind)
        throw Error(ErrorKind::File, "FFmpeg has no decoder for its codec, {}",
                    avcodec_get_name(stream_->codecpar->codec_id));
    ffmpeg::Owner<AVCodecContext> codec(ffmpeg::allocated(avcodec_alloc_context3(kind)));
    check(avcodec_parameters_to_context(codec.get(), stream_->codecpar));
    codec->pkt_timebase = stream_->time_base;
    codec->thread_count = repeatsFrameAtEnd(*stream_->codecpar) ? 1 : 0; // 0 is as many as there are cores.
    check(avcodec_open2(codec.get(), kind, nullptr));
    codec_ = std::move(codec);
    return *codec_;
}

const AVPacket* VideoDecoder::nextPacket()
{
    av_packet_unref(packet_.get());
    const int result = av_read_frame(container_.get(), packet_.get());
    if (result == AVERROR_EOF)
        return nullptr;
    check(result);
    if (packet_->stream_index == stream_->index) {
        hasReadVideoPacket_ = true;
        notePalette();
    }
    return packet_.get();
}

void VideoDecoder::notePalette()
{
    std::size_t size = 0;
    const std::uint8_t* palette = av_packet_get_side_data(packet_.get(), AV_PKT_DATA_PALETTE, &size);
    if (!palette)
        return;
    hasChangedPalette_ |= !palette_.empty() && !std::ranges::equal(palette_, std::span(palette, size));
    palette_.assign(palette, palette + size);
}

void VideoDecoder::attachPalette()
{
    if (!palette_.empty()) {
        std::ranges::copy(
            palette_, ffmpeg::allocated(av_packet_new_side_data(packet_.get(), AV_PKT_DATA_PALETTE, palette_.size())));
    }
}

ffmpeg::Owner<AVFrame> VideoDecoder::nextFrame()
{
    ffmpeg::Owner<AVFrame> frame(ffmpeg::allocated(av_frame_alloc()));
    int result = 0;
    while ((result = avcodec_receive_frame(&codec(), frame.get())) == AVERROR(EAGAIN)) {
        // A null packet flushes the frames that the decoder has buffered.
        const AVPacket* packet = nextPacket();
        isDraining_ = !packet;
        if (!packet || (packet->stream_index == stream_->index && packet->size > 0))
            check(avcodec_send_packet(&codec(), packet));
    }
    if (result == AVERROR_EOF)
        return nullptr;
    check(result);
    if (isDraining_ && repeatsFrameAtEnd(*stream_->codecpar) && ++drainedFrames_ > codec().has_b_frames)
        return nullptr;
    return frame;
}

bool VideoDecoder::seek(const KeyFrame& key)
{
    while (!hasReadVideoPacket_ && nextPacket()) // For its palette
        continue;
    // Containers seek by either time stamp, and the earlier one is safe in all of them.
    return av_seek_frame(container_.get(), stream_->index, key.dts, AVSEEK_FLAG_BACKWARD) >= 0 && skipTo(key);
}

bool VideoDecoder::skipTo(const KeyFrame& key)
{
    avcodec_flush_buffers(&codec());
    isDraining_ = false;
    drainedFrames_ = 0;
    while (const AVPacket* packet = nextPacket()) {
        if (packet->stream_index != stream_->index || (packet->flags & AV_PKT_FLAG_KEY) == 0 || packet->pts < key.pts)
            continue;
        attachPalette();
        return packet->pts == key.pts && avcodec_send_packet(&codec(), packet) >= 0;
    }
    return false;
}

} // namespace ocellus::io
