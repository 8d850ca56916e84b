#include "engine/io/video_decoder.h"

#include "engine/core/error.h"
#include "engine/core/opencv_view.h"

#include <cstdlib>

namespace ocellus {

using ffmpeg::check;

VideoDecoder::VideoDecoder(const std::string& path) : container_(ffmpeg::openContainer(path))
{
    if (!container_) {
        throw Error(Fault::File, "it is not a PNG, JPEG, WebP, BMP, TIFF, .npy or video file, or else it is damaged "
                                 "or cut short");
    }
    const int index = av_find_best_stream(container_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0)
        throw Error(Fault::File, "it holds no video");
    stream_ = container_->streams[index];
    checkedShape(stream_->codecpar->width, stream_->codecpar->height, 1);
}

Orientation VideoDecoder::orientation() const
{
    // A stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
    const auto* m =
        reinterpret_cast<const std::int32_t*>(av_stream_get_side_data(stream_, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
    if (!m)
        return {};
    const bool transposed = std::abs(std::int64_t{m[1]}) > std::abs(std::int64_t{m[0]});
    return {transposed, m[transposed ? 3 : 0] < 0, m[transposed ? 1 : 4] < 0};
}

AVCodecContext& VideoDecoder::codec()
{
    if (codec_)
        return *codec_;
    const AVCodec* kind = avcodec_find_decoder(stream_->codecpar->codec_id);
    if (!kind)
        throw Error(Fault::File, "FFmpeg has no decoder for its codec, {}",
                    avcodec_get_name(stream_->codecpar->codec_id));
    ffmpeg::Owner<AVCodecContext> codec(ffmpeg::allocated(avcodec_alloc_context3(kind)));
    check(avcodec_parameters_to_context(codec.get(), stream_->codecpar));
    codec->pkt_timebase = stream_->time_base;
    codec->thread_count = 0; // As many as there are cores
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
    return packet_.get();
}

ffmpeg::Owner<AVFrame> VideoDecoder::nextFrame()
{
    ffmpeg::Owner<AVFrame> frame(ffmpeg::allocated(av_frame_alloc()));
    int result = 0;
    while ((result = avcodec_receive_frame(&codec(), frame.get())) == AVERROR(EAGAIN)) {
        // A null packet makes the decoder give up the frames that it holds back.
        const AVPacket* packet = nextPacket();
        if (!packet || (packet->stream_index == stream_->index && packet->size > 0))
            check(avcodec_send_packet(&codec(), packet));
    }
    if (result == AVERROR_EOF)
        return nullptr;
    check(result);
    return frame;
}

bool VideoDecoder::seek(const KeyFrame& key)
{
    // Containers seek by one of the two stamps, and the earlier one errs on the safe side in all of them.
    return av_seek_frame(container_.get(), stream_->index, key.decodedAt, AVSEEK_FLAG_BACKWARD) >= 0 && skipTo(key);
}

bool VideoDecoder::skipTo(const KeyFrame& key)
{
    avcodec_flush_buffers(&codec());
    while (const AVPacket* packet = nextPacket()) {
        if (packet->stream_index != stream_->index || (packet->flags & AV_PKT_FLAG_KEY) == 0 ||
            packet->pts < key.shownAt)
            continue;
        return packet->pts == key.shownAt && avcodec_send_packet(&codec(), packet) >= 0;
    }
    return false;
}

Image VideoDecoder::imageOf(const AVFrame& frame, const Allocator& allocate)
{
    const AVPixFmtDescriptor& stored = ffmpeg::formatOf(frame);
    const bool isGrey = stored.nb_components <= 2 && (stored.flags & AV_PIX_FMT_FLAG_PAL) == 0;
    const int depth = std::min(ffmpeg::depthOf(frame), 16);
    const bool isDeep = depth > 8;
    const AVPixelFormat grey = isDeep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
    const AVPixelFormat colour = isDeep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    Image image(checkedShape(frame.width, frame.height, isGrey ? 1 : 3),
                isDeep ? SampleType::UInt16 : SampleType::UInt8, allocate);

    // swscale writes past the ends of rows, so it gets a padded frame of its own.
    const ffmpeg::Owner<AVFrame> converted = ffmpeg::allocateFrame(frame.width, frame.height, isGrey ? grey : colour);
    converter_.convert(frame, *converted);
    cv::Mat view = viewOf(image);
    cv::Mat(view.size(), view.type(), converted->data[0], converted->linesize[0])
        .convertTo(view, view.type(), isDeep ? ((1 << depth) - 1) / 65535.0 : 1);
    return image;
}

} // namespace ocellus
