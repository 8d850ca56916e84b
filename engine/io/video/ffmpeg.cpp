#include "engine/io/video/ffmpeg.h"

#include "engine/platform/files.h"
#include "engine/platform/host_limits.h"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/opt.h>
}

#include <algorithm>

namespace ocellus::io::ffmpeg {
namespace {

/// FFmpeg's log would bury our own error messages.
void silence()
{
    [[maybe_unused]] static const bool done = (av_log_set_level(AV_LOG_QUIET), true);
}

/// Without the prefix, a name with a colon would be parsed as a URL.
std::string fileUrlOf(const std::string& path)
{
    return "file:" + path;
}

/// Without this whitelist, FFmpeg would also play text files as terminal art, and follow playlists.
constexpr const char* containerNames =
    "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,ogg,asf,mxf,nut,yuv4mpegpipe,h264,hevc,m4v,ivf,dv,gif";

/// Reports damage only if the file starts like a supported container.
Error failureToOpen(const std::string& path)
{
    constexpr std::size_t probeBytes = 1 << 16;
    std::string head = platform::InputFile(path).head(probeBytes);
    const auto size = static_cast<int>(head.size());
    head.append(AVPROBE_PADDING_SIZE, '\0');
    const AVProbeData probe{.filename = "", .buf = reinterpret_cast<unsigned char*>(head.data()), .buf_size = size};
    int minScore = AVPROBE_SCORE_RETRY;
    const AVInputFormat* format = av_probe_input_format2(&probe, 1, &minScore);
    if (format && av_match_list(format->name, containerNames, ',') > 0)
        return {ErrorKind::File, "the video is damaged or cut short"};
    return {ErrorKind::File,
            "it is not a PNG, JPEG, WebP, BMP, PNM, TIFF, CZI, ND2, DICOM, .npy or video file of a kind that Ocellus "
            "reads{}",
            format && format->long_name ? fmt::format(" (FFmpeg identifies it as {})", format->long_name) : ""};
}

bool isYuv(const AVFrame& frame)
{
    return formatOf(frame).nb_components >= 3 && (formatOf(frame).flags & AV_PIX_FMT_FLAG_RGB) == 0;
}

bool isBayer(const AVFrame& frame)
{
    return (formatOf(frame).flags & AV_PIX_FMT_FLAG_BAYER) != 0;
}

int threadsFor(const AVFrame& frame)
{
    // Each thread demosaics its band with its own borders, so the pixels would depend on the thread count.
    constexpr int max = 8;
    return isBayer(frame) ? 1 : std::min(platform::coreCount(), max);
}

int matrixOf(const AVFrame& frame)
{
    constexpr int tallestStandardDefinition = 576;
    switch (frame.colorspace) {
    case AVCOL_SPC_UNSPECIFIED: // Players assume BT.709 for high definition and BT.601 otherwise.
        return frame.height > tallestStandardDefinition ? SWS_CS_ITU709 : SWS_CS_ITU601;
    case AVCOL_SPC_BT709:
        return SWS_CS_ITU709;
    case AVCOL_SPC_FCC:
        return SWS_CS_FCC;
    case AVCOL_SPC_SMPTE240M:
        return SWS_CS_SMPTE240M;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return SWS_CS_BT2020;
    default:
        return SWS_CS_ITU601;
    }
}

int isFullRange(const AVFrame& frame)
{
    const bool formatSaysSo = std::string_view(formatOf(frame).name).starts_with("yuvj");
    return frame.color_range == AVCOL_RANGE_JPEG || formatSaysSo || !isYuv(frame);
}

} // namespace

void Free::operator()(AVFormatContext* file) const
{
    if (file->iformat) {
        avformat_close_input(&file);
    } else {
        avio_closep(&file->pb);
        avformat_free_context(file);
    }
}

int check(int result)
{
    if (result >= 0)
        return result;
    if (result == AVERROR_INVALIDDATA || result == AVERROR_EOF)
        throw Error(ErrorKind::File, "the video is damaged or cut short");
    std::array<char, AV_ERROR_MAX_STRING_SIZE> message{};
    av_strerror(result, message.data(), message.size());
    throw Error(ErrorKind::File, "{}", message.data());
}

Owner<AVFormatContext> openContainer(const std::string& path)
{
    silence();
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "format_whitelist", containerNames, 0);
    av_dict_set(&options, "min_delay", "1", 0); // Otherwise a GIF at 100 frames a second is slowed to 10.
    AVFormatContext* opened = nullptr;
    const int result = avformat_open_input(&opened, fileUrlOf(path).c_str(), nullptr, &options);
    av_dict_free(&options);
    Owner<AVFormatContext> file(opened);
    if (result < 0 || avformat_find_stream_info(file.get(), nullptr) < 0)
        throw failureToOpen(path);
    return file;
}

bool isAvi(const AVFormatContext& file)
{
    return std::string_view(file.iformat->name) == "avi";
}

const std::int32_t* displayMatrixOf(const AVStream& stream)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100) // FFmpeg 6.1
    const AVPacketSideData* side = av_packet_side_data_get(
        stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const std::uint8_t* bytes = side ? side->data : nullptr;
#else
    const std::uint8_t* bytes = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
    return reinterpret_cast<const std::int32_t*>(bytes);
}

Owner<AVFormatContext> createMp4(const std::string& path)
{
    silence();
    AVFormatContext* created = nullptr;
    check(avformat_alloc_output_context2(&created, nullptr, "mp4", fileUrlOf(path).c_str()));
    Owner<AVFormatContext> file(created);
    check(avio_open(&file->pb, file->url, AVIO_FLAG_WRITE));
    return file;
}

Owner<AVFrame> allocateFrame(int width, int height, AVPixelFormat format)
{
    Owner<AVFrame> frame(allocated(av_frame_alloc()));
    frame->width = width;
    frame->height = height;
    frame->format = format;
    check(av_frame_get_buffer(frame.get(), 0));
    return frame;
}

const AVPixFmtDescriptor& formatOf(const AVFrame& frame)
{
    return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

int depthOf(const AVFrame& frame)
{
    // A Bayer format's descriptor divides one sample's bits among the three colours.
    return isBayer(frame) ? av_get_bits_per_pixel(&formatOf(frame)) : formatOf(frame).comp[0].depth;
}

std::optional<YuvImage> yuvImageOf(const AVFrame& frame)
{
    constexpr std::array formats{AV_PIX_FMT_YUV420P,  AV_PIX_FMT_YUV422P,  AV_PIX_FMT_YUV444P,
                                 AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ444P};
    if (std::ranges::count(formats, frame.format) == 0)
        return std::nullopt;
    // swscale's table starts with the gains from chroma to red and to blue, in 16.16 fixed point, for the studio range.
    const int* gains = sws_getCoefficients(matrixOf(frame));
    const auto weightFor = [](int gain) { return static_cast<float>(1 - gain / 65536.0 * 224 / 255 / 2); };
    return YuvImage{{{frame.width, frame.height},
                     {1 << formatOf(frame).log2_chroma_w, 1 << formatOf(frame).log2_chroma_h},
                     {weightFor(gains[0]), weightFor(gains[1]), isFullRange(frame) != 0}},
                    {frame.data[0], frame.data[1], frame.data[2]},
                    {frame.linesize[0], frame.linesize[1], frame.linesize[2]},
                    Owner<AVFrame>(allocated(av_frame_clone(&frame)))};
}

void Converter::prepareFor(const Conversion& conversion, int threads)
{
    constexpr std::array names{"srcw", "srch", "src_format", "dstw", "dsth", "dst_format"};
    Owner<SwsContext> scaler(allocated(sws_alloc_context()));
    for (std::size_t i = 0; i < conversion.size(); ++i)
        check(av_opt_set_int(scaler.get(), names.at(i), conversion.at(i), 0));
    check(av_opt_set_int(scaler.get(), "sws_flags",
                         SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP, 0));
    check(av_opt_set_int(scaler.get(), "threads", threads, 0));
    if (sws_init_context(scaler.get(), nullptr, nullptr) < 0)
        throw Error(ErrorKind::File, "the video's pixel format cannot be converted");
    scaler_ = std::move(scaler);
    conversion_ = conversion;
}

void Converter::convert(const AVFrame& from, AVFrame& to)
{
    if (isBayer(from) && from.height < 2) // swscale would abort.
        throw Error(ErrorKind::File, "a colour mosaic needs at least two rows");
    if (const Conversion conversion{from.width, from.height, from.format, to.width, to.height, to.format};
        conversion != conversion_)
        prepareFor(conversion, threadsFor(from));
    if (isYuv(from) || isYuv(to)) {
        constexpr int unchanged = 1 << 16;
        const int* coefficients = sws_getCoefficients(matrixOf(isYuv(from) ? from : to));
        sws_setColorspaceDetails(scaler_.get(), coefficients, isFullRange(from), coefficients, isFullRange(to), 0,
                                 unchanged, unchanged);
    }
    check(sws_scale_frame(scaler_.get(), &to, &from));
}

} // namespace ocellus::io::ffmpeg
