#include "engine/data/opencv_view.h"
#include "engine/io/image_writer.h"
#include "engine/io/video/ffmpeg.h"

#include <opencv2/core.hpp>

#include <cmath>

namespace ocellus::io {
namespace {

using ffmpeg::check;

/// Writes H.264 in MP4, which every player supports. Frames keep their times.
class VideoWriter : public Writer {
public:
    VideoWriter(const std::string& path, double frameRate)
        : Writer(path), frameRate_(frameRate), frameTicks_(std::max(std::lround(ticksPerSecond / frameRate), 1L))
    {
    }

    void write(const FrameResult& result) override
    {
        if (codec_ && result.image.shape() != shape_)
            throw needsSeveralFiles(file().path(), "frames of different sizes");
        try {
            if (!codec_)
                open(result.image.shape());
            const ffmpeg::Owner<AVFrame> frame = converted(result.image);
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
        // Chroma is subsampled by two, so odd dimensions are padded by one row or column.
        codec_->width = shape.width + shape.width % 2;
        codec_->height = shape.height + shape.height % 2;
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

    ffmpeg::Owner<AVFrame> converted(const Image& image)
    {
        const ffmpeg::Owner<AVFrame> rgb = ffmpeg::allocateFrame(codec_->width, codec_->height, AV_PIX_FMT_RGB24);
        cv::Mat padded(rgb->height, rgb->width, CV_8UC3, rgb->data[0], rgb->linesize[0]);
        cv::copyMakeBorder(asMat(image), padded, 0, shape_.height % 2, 0, shape_.width % 2, cv::BORDER_REPLICATE);
        ffmpeg::Owner<AVFrame> yuv = ffmpeg::allocateFrame(codec_->width, codec_->height, codec_->pix_fmt);
        yuv->colorspace = codec_->colorspace;
        converter_.convert(*rgb, *yuv);
        return yuv;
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
    ffmpeg::Converter converter_;
    std::optional<std::int64_t> lastTicks_;
    std::int64_t lastStamp_ = 0;
};

} // namespace

std::unique_ptr<Writer> openVideoWriter(const std::string& path, const ImageWriterOptions& options)
{
    constexpr double rateForStills = 10;
    return std::make_unique<VideoWriter>(path, options.frameRate.value_or(rateForStills));
}

} // namespace ocellus::io
