#include "engine/io/camera/webcam.h"

#include "engine/base/error.h"
#include "engine/io/video/video_image.h"
#include "engine/platform/conventions.h"
#include "engine/platform/file_system.h"
#include "engine/platform/shared_library.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

#include <thread>

namespace ocellus::io {
namespace {

/// libavdevice is loaded on first use, since it needs some sixty more libraries, which would slow every start.
template <typename Function>
Function* avdeviceFunction(const char* name)
{
    try {
        return reinterpret_cast<Function*>(
            platform::loadSymbol(platform::sharedLibraryName("avdevice", LIBAVDEVICE_VERSION_MAJOR), name));
    } catch (const Error& error) {
        throw error.withContext("Webcams need FFmpeg's libavdevice");
    }
}

const AVInputFormat& captureInputNamed(const char* name)
{
    avdeviceFunction<decltype(avdevice_register_all)>("avdevice_register_all")();
    av_log_set_level(AV_LOG_QUIET);
    if (const AVInputFormat* input = av_find_input_format(name))
        return *input;
    throw Error(ErrorKind::File, "This FFmpeg was built without {}, so it cannot use webcams.", name);
}

class Webcam : public Camera {
public:
    Webcam(const AVInputFormat& input, CameraInfo device) : input_(input), device_(std::move(device)) {}

    void configure(const CameraSettings& settings) override
    {
        if (settings.exposure || settings.gain)
            throw Error(ErrorKind::Usage, "FFmpeg cannot set a webcam's exposure or gain. Use a program such as "
                                          "v4l2-ctl, which also works while Ocellus runs.");
        if (settings.region && (settings.region->left != 0 || settings.region->top != 0))
            throw Error(ErrorKind::Usage, "a webcam's region only chooses its frame size, so it must start at 0,0");
        CameraSettings wanted = settings_;
        wanted.rate = settings.rate ? settings.rate : wanted.rate;
        wanted.region = settings.region ? settings.region : wanted.region;
        wanted.pixelFormat = settings.pixelFormat ? settings.pixelFormat : wanted.pixelFormat;
        open(wanted);
        settings_ = wanted;
    }

    CameraState state() override { return state_; }

    /// Opening starts the capture, so it is done again to be rid of old frames.
    void start() override { open(settings_); }

    std::optional<RawFrame> next() override
    {
        if (!container_) // A setting was refused.
            open(settings_);
        const ffmpeg::Owner<AVPacket> packet(ffmpeg::allocated(av_packet_alloc()));
        const int result = av_read_frame(container_.get(), packet.get());
        if (result == AVERROR(EAGAIN)) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            return std::nullopt;
        }
        if (result < 0)
            throw Error(ErrorKind::File, "it was unplugged, or has failed");
        // A damaged frame is left out, and so counts as lost.
        const ffmpeg::Owner<AVFrame> frame(ffmpeg::allocated(av_frame_alloc()));
        if (packet->stream_index != stream_->index || packet->size == 0 || (packet->flags & AV_PKT_FLAG_CORRUPT) != 0 ||
            avcodec_send_packet(codec_.get(), packet.get()) < 0 || avcodec_receive_frame(codec_.get(), frame.get()) < 0)
            return std::nullopt;
        const Image image = converter_->convert(*frame, nullptr, allocate_);
        const std::int64_t ticks = frame->pts == AV_NOPTS_VALUE ? 0 : frame->pts;
        return RawFrame{image, image.shape().channels == 1 ? SensorColours::Grey : SensorColours::Rgb,
                        std::chrono::nanoseconds(av_rescale_q(ticks, stream_->time_base, {1, 1'000'000'000}))};
    }

private:
    void open(const CameraSettings& settings)
    {
        container_.reset(); // A device can be open only once.
        AVDictionary* options = nullptr;
        if (settings.rate)
            av_dict_set(&options, "framerate", fmt::format("{}", *settings.rate).c_str(), 0);
        if (const std::optional<Box>& region = settings.region)
            av_dict_set(&options, "video_size", fmt::format("{}x{}", region->width(), region->height()).c_str(), 0);
        if (settings.pixelFormat)
            av_dict_set(&options, "input_format", settings.pixelFormat->c_str(), 0);
        AVFormatContext* opened = ffmpeg::allocated(avformat_alloc_context());
        opened->flags |= AVFMT_FLAG_NONBLOCK; // So that a stalled device cannot keep a run from ending
        const int result = avformat_open_input(&opened, (platform::conventions().webcamUrlPrefix + device_.id).c_str(),
                                               &input_, &options);
        av_dict_free(&options);
        ffmpeg::Owner<AVFormatContext> container(opened);
        if (result == AVERROR(EBUSY))
            throw Error(ErrorKind::File, "another program is using it");
        if (result == AVERROR(EINVAL))
            throw Error(ErrorKind::Usage, "it gives no video in that pixel format, size or rate");
        ffmpeg::check(result);
        openDecoder(*container);
        container_ = std::move(container);
        readState();
    }

    void openDecoder(AVFormatContext& container)
    {
        const std::span streams(container.streams, container.nb_streams);
        const auto video = std::ranges::find(streams, AVMEDIA_TYPE_VIDEO,
                                             [](const AVStream* stream) { return stream->codecpar->codec_type; });
        const AVCodec* decoder = video == streams.end() ? nullptr : avcodec_find_decoder((*video)->codecpar->codec_id);
        if (!decoder)
            throw Error(ErrorKind::File, "it gives no video that FFmpeg can decode");
        stream_ = *video;
        codec_.reset(ffmpeg::allocated(avcodec_alloc_context3(decoder)));
        ffmpeg::check(avcodec_parameters_to_context(codec_.get(), stream_->codecpar));
        ffmpeg::check(avcodec_open2(codec_.get(), decoder, nullptr));
        converter_.emplace(container, *stream_);
    }

    void readState()
    {
        const AVCodecParameters& codec = *stream_->codecpar;
        const AVPixFmtDescriptor* pixels = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(codec.format));
        state_ = {device_.name,
                  {.region = Box::of({codec.width, codec.height}),
                   .pixelFormat = codec.codec_id == AV_CODEC_ID_RAWVIDEO && pixels ? pixels->name
                                                                                   : avcodec_get_name(codec.codec_id)},
                  {checkedShape(codec.width, codec.height, pixels && pixels->nb_components <= 2 ? 1 : 3),
                   pixels && pixels->comp[0].depth > 8 ? SampleType::UInt16 : SampleType::UInt8}};
        if (stream_->avg_frame_rate.num > 0 && stream_->avg_frame_rate.den > 0)
            state_.settings.rate = av_q2d(stream_->avg_frame_rate);
    }

    const AVInputFormat& input_;
    CameraInfo device_;
    CameraSettings settings_;
    CameraState state_;
    ffmpeg::Owner<AVFormatContext> container_;
    const AVStream* stream_ = nullptr;
    ffmpeg::Owner<AVCodecContext> codec_;
    std::optional<VideoImageConverter> converter_;
    Allocator allocate_ = pooledAllocator();
};

} // namespace

std::vector<CameraInfo> listWebcams()
{
    const auto list = avdeviceFunction<decltype(avdevice_list_input_sources)>("avdevice_list_input_sources");
    const auto release = avdeviceFunction<decltype(avdevice_free_list_devices)>("avdevice_free_list_devices");
    AVDeviceInfoList* found = nullptr;
    std::vector<CameraInfo> webcams;
    if (list(&captureInputNamed(platform::conventions().webcamInput), nullptr, nullptr, &found) >= 0) {
        for (const AVDeviceInfo* device : std::span(found->devices, found->nb_devices))
            webcams.push_back({device->device_name, device->device_description, CameraInfo::Kind::Webcam});
    }
    release(&found);
    std::ranges::sort(webcams, {}, &CameraInfo::id);
    return webcams;
}

std::unique_ptr<Camera> openWebcam(const std::string& id)
{
    const std::string target = platform::realPath(id);
    for (const CameraInfo& webcam : listWebcams()) {
        if (webcam.id == id || webcam.id == target)
            return openCaptureDevice(platform::conventions().webcamInput, webcam);
    }
    return nullptr;
}

std::unique_ptr<Camera> openCaptureDevice(const char* input, const CameraInfo& device)
{
    return std::make_unique<Webcam>(captureInputNamed(input), device);
}

} // namespace ocellus::io
