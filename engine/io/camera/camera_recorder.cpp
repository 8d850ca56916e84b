#include "engine/io/camera/camera_recorder.h"

#include "engine/io/video/ffmpeg.h"
#include "engine/platform/files.h"

#include <filesystem>

namespace ocellus::io {
namespace {

AVPixelFormat recordedFormatOf(const RawFrame& frame)
{
    const bool isDeep = frame.samples.type() == SampleType::UInt16;
    switch (frame.colours) {
    case SensorColours::Grey:
        return isDeep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;
    case SensorColours::BayerRggb:
        return isDeep ? AV_PIX_FMT_BAYER_RGGB16 : AV_PIX_FMT_BAYER_RGGB8;
    case SensorColours::BayerGrbg:
        return isDeep ? AV_PIX_FMT_BAYER_GRBG16 : AV_PIX_FMT_BAYER_GRBG8;
    case SensorColours::BayerGbrg:
        return isDeep ? AV_PIX_FMT_BAYER_GBRG16 : AV_PIX_FMT_BAYER_GBRG8;
    case SensorColours::BayerBggr:
        return isDeep ? AV_PIX_FMT_BAYER_BGGR16 : AV_PIX_FMT_BAYER_BGGR8;
    default:
        return isDeep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    }
}

/// Writes frames of one format, and hands each to the operating system at once.
class NutWriter {
public:
    NutWriter(const std::string& path, const CameraFrame& first)
        : size_(first.raw.samples.shape().size()), format_(recordedFormatOf(first.raw))
    {
        av_log_set_level(AV_LOG_QUIET);
        AVFormatContext* created = nullptr;
        ffmpeg::check(avformat_alloc_output_context2(&created, nullptr, "nut", ("file:" + path).c_str()));
        container_.reset(created);
        ffmpeg::check(avio_open(&container_->pb, container_->url, AVIO_FLAG_WRITE));

        constexpr int maxRateDenominator = 100'000;
        AVStream& stream = *ffmpeg::allocated(avformat_new_stream(container_.get(), nullptr));
        stream.time_base = nanosecond;
        stream.avg_frame_rate = av_d2q(first.rate, maxRateDenominator);
        AVCodecParameters& codec = *stream.codecpar;
        codec.codec_type = AVMEDIA_TYPE_VIDEO;
        codec.codec_id = AV_CODEC_ID_RAWVIDEO;
        codec.codec_tag = avcodec_pix_fmt_to_codec_tag(format_);
        codec.format = format_;
        codec.width = size_.width;
        codec.height = size_.height;

        av_dict_set(&container_->metadata, ffmpeg::recordingTag, "1", 0);

        // An index would grow in memory, and a recording that was cut short has none anyway.
        AVDictionary* options = nullptr;
        av_dict_set(&options, "write_index", "0", 0);
        const int result = avformat_write_header(container_.get(), &options);
        av_dict_free(&options);
        ffmpeg::check(result);
    }

    /// Returns the size of the file.
    std::uint64_t write(CameraFrame frame)
    {
        Image& samples = frame.raw.samples;
        if (samples.shape().size() != size_ || recordedFormatOf(frame.raw) != format_)
            throw Error(ErrorKind::File, "the camera changed its frame size or pixel format");
        const ffmpeg::Owner<AVPacket> packet(ffmpeg::allocated(av_packet_alloc()));
        packet->data = samples.samples<std::uint8_t>().data();
        packet->size = static_cast<int>(samples.bytes().size());
        packet->pts = packet->dts = av_rescale_q(frame.time.count(), nanosecond, container_->streams[0]->time_base);
        packet->flags = AV_PKT_FLAG_KEY;
        ffmpeg::check(av_write_frame(container_.get(), packet.get()));
        avio_flush(container_->pb);
        ffmpeg::check(container_->pb->error);
        return avio_tell(container_->pb);
    }

private:
    static constexpr AVRational nanosecond{1, 1'000'000'000};

    Size size_;
    AVPixelFormat format_;
    ffmpeg::Owner<AVFormatContext> container_;
};

Error recordingError(const std::string& path)
{
    return currentError().withContext(fmt::format("Cannot record to \"{}\"", path));
}

} // namespace

CameraRecorder::CameraRecorder(const std::string& path, std::function<void(const Error&)> onFailure)
    : onFailure_(std::move(onFailure))
{
    if (platform::extensionOf(path) != extension)
        throw Error(ErrorKind::Usage, "\"{}\" must end in {}", path, extension);
    try {
        file_ = std::make_unique<platform::NewFile>(path);
    } catch (const Error&) {
        throw recordingError(path);
    }
    thread_ = std::jthread([this] { record(); });
}

void CameraRecorder::record()
{
    constexpr std::chrono::seconds syncInterval(1);
    std::uint64_t wholeBytes = 0;
    try {
        std::optional<NutWriter> writer;
        Clock::time_point synced = Clock::now();
        while (std::optional<CameraFrame> frame = queue_->pop()) {
            if (!writer)
                writer.emplace(path(), *frame);
            wholeBytes = writer->write(std::move(*frame));
            if (Clock::now() - synced > syncInterval) {
                synced = Clock::now();
                file_->sync();
            }
            const std::scoped_lock lock(mutex_);
            counts_ = queue_->counts();
        }
        file_->sync();
    } catch (...) {
        failure_ = recordingError(path());
        queue_->cancel();
        std::error_code ignored;
        std::filesystem::resize_file(path(), wholeBytes, ignored);
        onFailure_(*failure_);
    }
}

FrameCounts CameraRecorder::counts() const
{
    const std::scoped_lock lock(mutex_);
    return counts_;
}

std::optional<Error> CameraRecorder::finish()
{
    queue_->close();
    thread_ = {};
    return failure_;
}

std::string describeRecording(const CameraRecorder& recorder)
{
    const FrameCounts counts = recorder.counts();
    if (counts.taken == 0)
        return "No frame was recorded.";
    return fmt::format("Recorded {} in \"{}\", with {}.", counts.describeTaken(), recorder.path(),
                       counts.describeDropped("the disk"));
}

} // namespace ocellus::io
