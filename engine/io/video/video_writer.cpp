
#include "engine/io/image_writer.h"
#include "engine/io/video/ffmpeg.h"

#include <algorithm>
#include <cmath>

namespace ocellus::io {
namespace {

using ffmpeg::check;

/// Chroma is subsampled by two.
int paddedToEven(int side)
{
    return side + side % 2;
}

/// Shares the planes, so that FFmpeg does not copy them.
ffmpeg::Owner<AVFrame> frameOf(const YuvImage& yuv)
{
    ffmpeg::Owner<AVFrame> frame(ffmpeg::allocated(av_frame_alloc()));
    frame->width = yuv.format.size.width;
    frame->height = yuv.format.size.height;
    frame->format = AV_PIX_FMT_YUV420P;
    std::ranges::copy(yuv.data, frame->data);
    std::ranges::copy(yuv.strides, frame->linesize);
    const auto release = [](void* owner, std::uint8_t* /*data*/) { delete static_cast<std::shared_ptr<void>*>(owner); };
    frame->buf[0] = ffmpeg::allocated(
        av_buffer_create(yuv.data[0], 0, release, new std::shared_ptr(yuv.owner), AV_BUFFER_FLAG_READONLY));
    return frame;
}

/// Writes H.264 in MP4, which every player supports. Frames keep their times.
class VideoWriter : public Writer {
public:
    VideoWriter(const std::string& path, double frameRate)
        : Writer(path), frameRate_(frameRate), frameTicks_(std::max(std::lround(ticksPerSecond / frameRate), 1L))
    {
    }

    void write(const FrameResult& result) override { writeEncoded(result, convertForVideo(result.image)); }

    void writeEncoded(const FrameResult& result, const EncodedFrame& encoded) override
    {
        if (codec_ && result.image.shape() != shape_)
            throw needsSeveralFiles(file().path(), "frames of different sizes");
        try {
            if (!codec_)
                open(result.image.shape());
            const ffmpeg::Owner<AVFrame> frame = frameOf(std::get<YuvImage>(encoded));
            frame->pts = stampFor(result.frame.time);
            encode(frame.get());
        } catch (const Error& error) {
            throw file().failure(error.what());
        }
    }

private:
    static constexpr int ticksPerSecond = 60000;

    void finish() override
    {
        try {
            encode(nullptr);
            check(av_write_trailer(container_.get()));
            check(avio_closep(&container_->pb));
        } catch (const Error& error) {
            throw file().failure(error.what());
        }
    }

    void open(Shape shape)
    {
        const AVCodec* kind = avcodec_find_encoder_by_name("libx264");
        if (!kind)
            throw Error(ErrorKind::File, "this build of FFmpeg has no libx264 to encode video with");
        shape_ = shape;
        container_ = ffmpeg::createMp4(file().stagingPath());
        codec_.reset(ffmpeg::allocated(avcodec_alloc_context3(kind)));
        codec_->width = paddedToEven(shape.width);
        codec_->height = paddedToEven(shape.height);
        codec_->pix_fmt = AV_PIX_FMT_YUV420P;
        codec_->colorspace = AVCOL_SPC_BT709;
        codec_->color_range = AVCOL_RANGE_MPEG;
        codec_->time_base = {1, ticksPerSecond};
        codec_->framerate = av_d2q(frameRate_, ticksPerSecond);
        codec_->max_b_frames = 0; // With uneven times, reordered frames would make the stated length wrong.
        codec_->thread_count = 0;
        codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
        AVDictionary* options = nullptr;
        av_dict_set(&options, "preset", "veryfast", 0);
        av_dict_set(&options, "crf", "17", 0);
        const int opened = avcodec_open2(codec_.get(), kind, &options);
        av_dict_free(&options);
        if (opened < 0)
            throw Error(ErrorKind::File, "H.264 cannot hold frames of {}×{}", shape.width, shape.height);

        stream_ = ffmpeg::allocated(avformat_new_stream(container_.get(), nullptr));
        stream_->time_base = codec_->time_base;
        check(avcodec_parameters_from_context(stream_->codecpar, codec_.get()));
        check(avformat_write_header(container_.get(), nullptr));
    }

    /// Still images, and the first frame of each further video, come one nominal frame period after the previous frame.
    std::int64_t stampFor(double time)
    {
        const std::int64_t ticks = std::llround(time * ticksPerSecond);
        if (lastTicks_)
            lastStamp_ += ticks > *lastTicks_ ? ticks - *lastTicks_ : frameTicks_;
        lastTicks_ = ticks;
        return lastStamp_;
    }

    void encode(const AVFrame* frame)
    {
        check(avcodec_send_frame(codec_.get(), frame));
        const ffmpeg::Owner<AVPacket> packet(ffmpeg::allocated(av_packet_alloc()));
        int result = 0;
        while ((result = avcodec_receive_packet(codec_.get(), packet.get())) >= 0) {
            packet->duration = frameTicks_; // Without one, players drop the last frame.
            av_packet_rescale_ts(packet.get(), codec_->time_base, stream_->time_base);
            check(av_interleaved_write_frame(container_.get(), packet.get()));
        }
        if (result != AVERROR(EAGAIN) && result != AVERROR_EOF)
            check(result);
    }

    double frameRate_;
    std::int64_t frameTicks_;
    Shape shape_;
    ffmpeg::Owner<AVFormatContext> container_;
    ffmpeg::Owner<AVCodecContext> codec_;
    AVStream* stream_ = nullptr;

    std::optional<std::int64_t> lastTicks_;
    std::int64_t lastStamp_ = 0;
};

} // namespace

EncodedFrame convertForVideo(const Image& image, const Allocator& allocate)
{
    const Size size{paddedToEven(image.shape().width), paddedToEven(image.shape().height)};
    const std::size_t lumaBytes = Shape{size.width, size.height}.pixels();
    const Memory memory = allocate(lumaBytes * 3 / 2 + AV_INPUT_BUFFER_PADDING_SIZE);
    auto* luma = reinterpret_cast<std::uint8_t*>(memory.get());
    YuvImage yuv{{size},
                 {luma, luma + lumaBytes, luma + lumaBytes * 5 / 4},
                 {size.width, size.width / 2, size.width / 2},
                 memory};
    convertToYuv(image, yuv);
    return yuv;
}

std::unique_ptr<Writer> openVideoWriter(const std::string& path, const ImageWriterOptions& options)
{
    constexpr double rateForStills = 10;
    return std::make_unique<VideoWriter>(path, options.frameRate.value_or(rateForStills));
}

} // namespace ocellus::io
