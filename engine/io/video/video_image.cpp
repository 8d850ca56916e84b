#include "engine/io/video/video_image.h"

#include "engine/data/opencv_view.h"
#include "engine/io/alpha.h"
#include "engine/io/video/sensor_image.h"

#include <opencv2/core.hpp>

#include <algorithm>

namespace ocellus::io {
namespace {

std::optional<VideoField> markedFirstFieldOf(const AVFrame& frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool isInterlaced = (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
    const bool isTopFirst = (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
    const bool isInterlaced = frame.interlaced_frame != 0;
    const bool isTopFirst = frame.top_field_first != 0;
#endif
    return isInterlaced ? std::optional(isTopFirst ? VideoField::Top : VideoField::Bottom) : std::nullopt;
}

std::optional<VideoField> statedFirstFieldOf(AVFieldOrder order)
{
    if (order == AV_FIELD_UNKNOWN || order == AV_FIELD_PROGRESSIVE)
        return std::nullopt;
    return order == AV_FIELD_TT || order == AV_FIELD_TB ? VideoField::Top : VideoField::Bottom;
}

bool isWrittenByImageJ(const AVStream& stream)
{
    const AVDictionaryEntry* title = av_dict_get(stream.metadata, "title", nullptr, 0);
    return title && std::string_view(title->value).starts_with("ImageJ AVI");
}

/// Whether each component has a plane of its own, of bytes or of native 16-bit words.
bool hasPlainPlanes(const AVFrame& frame)
{
    const AVPixFmtDescriptor& format = ffmpeg::formatOf(frame);
    return (format.flags & AV_PIX_FMT_FLAG_PLANAR) != 0 && (format.flags & AV_PIX_FMT_FLAG_BE) == 0 &&
           format.comp[0].depth <= 16 && (format.flags & AV_PIX_FMT_FLAG_FLOAT) == 0 &&
           av_pix_fmt_count_planes(static_cast<AVPixelFormat>(frame.format)) == format.nb_components;
}

cv::Mat planeOf(const AVFrame& frame, int plane)
{
    const AVPixFmtDescriptor& format = ffmpeg::formatOf(frame);
    const bool isChroma = plane == 1 || plane == 2;
    return {AV_CEIL_RSHIFT(frame.height, isChroma ? format.log2_chroma_h : 0),
            AV_CEIL_RSHIFT(frame.width, isChroma ? format.log2_chroma_w : 0), format.comp[0].depth > 8 ? CV_16U : CV_8U,
            frame.data[plane], static_cast<std::size_t>(frame.linesize[plane])};
}

/// The decoder's own frame is a reference for later ones, and may be stored bottom-up.
ffmpeg::Owner<AVFrame> writableCopyOf(const AVFrame& frame)
{
    ffmpeg::Owner<AVFrame> copy =
        ffmpeg::allocateFrame(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format));
    ffmpeg::check(av_frame_copy(copy.get(), &frame));
    ffmpeg::check(av_frame_copy_props(copy.get(), &frame));
    return copy;
}

/// None unless the frame is a Bayer mosaic.
std::optional<Image> interpolatedMosaicOf(const AVFrame& frame, const Allocator& allocate)
{
    constexpr std::array<std::pair<std::string_view, SensorColours>, 4> patterns{
        {{"bayer_rggb", SensorColours::BayerRggb},
         {"bayer_grbg", SensorColours::BayerGrbg},
         {"bayer_gbrg", SensorColours::BayerGbrg},
         {"bayer_bggr", SensorColours::BayerBggr}}};
    for (const auto& [name, colours] : patterns) {
        if (!std::string_view(ffmpeg::formatOf(frame).name).starts_with(name))
            continue;
        const SensorLayout layout{{frame.width, frame.height}, colours, ffmpeg::depthOf(frame)};
        const cv::Mat1b rows =
            cv::Mat1b(frame.height, frame.width * layout.bits / 8, frame.data[0], frame.linesize[0]).clone();
        return sensorImageOf({rows.ptr<char>(), rows.total()}, layout, allocate);
    }
    return std::nullopt;
}

} // namespace

VideoImageConverter::VideoImageConverter(const AVFormatContext& container, const AVStream& stream)
    : statedFirstField_(statedFirstFieldOf(stream.codecpar->field_order)),
      marksFields_(stream.codecpar->codec_id != AV_CODEC_ID_PNG),
      holdsSingleFields_(stream.codecpar->codec_id == AV_CODEC_ID_HEVC), hasTrueAlpha_(!ffmpeg::isAvi(container)),
      ignoresPalette_(isWrittenByImageJ(stream)), isRecording_(ffmpeg::isRecording(container))
{
}

std::optional<VideoField> VideoImageConverter::firstFieldOf(const AVFrame& frame) const
{
    const std::optional<VideoField> marked = marksFields_ ? markedFirstFieldOf(frame) : std::nullopt;
    return marked ? marked : statedFirstField_;
}

bool VideoImageConverter::isSingleField(const AVFrame& frame) const
{
    return holdsSingleFields_ && markedFirstFieldOf(frame);
}

std::optional<YuvImage> VideoImageConverter::plainYuvOf(const AVFrame& frame) const
{
    return firstFieldOf(frame) ? std::nullopt : ffmpeg::yuvImageOf(frame);
}

Image VideoImageConverter::convert(const AVFrame& frame, const AVFrame* neighbour, const Allocator& allocate)
{
    const std::optional<VideoField> first = firstFieldOf(frame);
    if (!first)
        return pixelsOf(frame, allocate);
    if (isSingleField(frame)) {
        checkedShape(frame.width, std::uint64_t{2} * frame.height, 1);
        return fromMat(frameOfField(asMat(pixelsOf(frame, allocateOnHeap)), *first), allocate);
    }
    const bool isAlike = neighbour && neighbour->width == frame.width && neighbour->height == frame.height &&
                         neighbour->format == frame.format;
    return deinterlaced(frame, isAlike ? neighbour : nullptr, *first, allocate);
}

Image VideoImageConverter::deinterlaced(const AVFrame& frame, const AVFrame* neighbour, VideoField first,
                                        const Allocator& allocate)
{
    if (!hasPlainPlanes(frame)) {
        Image image = pixelsOf(frame, allocate);
        const Image other = neighbour ? pixelsOf(*neighbour, allocateOnHeap) : Image();
        deinterlace(asMat(image), other.format() == image.format() ? asMat(other) : cv::Mat(), first);
        return image;
    }
    // This comes before the conversion, which would mix the two fields' subsampled colours.
    const ffmpeg::Owner<AVFrame> copy = writableCopyOf(frame);
    const ffmpeg::Owner<AVFrame> other = neighbour ? writableCopyOf(*neighbour) : nullptr;
    for (int plane = 0; plane < ffmpeg::formatOf(frame).nb_components; ++plane)
        deinterlace(planeOf(*copy, plane), other ? planeOf(*other, plane) : cv::Mat(), first);
    return pixelsOf(*copy, allocate);
}

cv::Mat VideoImageConverter::lookUpPalette(const AVFrame& frame) const
{
    cv::Mat indices(frame.height, frame.width, CV_8U);
    for (int y = 0; y < frame.height; ++y)
        std::copy_n(frame.data[0] + std::ptrdiff_t{y} * frame.linesize[0], frame.width, indices.ptr(y));
    if (ignoresPalette_)
        return indices;

    // An entry is a native word with alpha in its highest byte, and then red, green and blue.
    const std::span palette(reinterpret_cast<const std::uint32_t*>(frame.data[1]), AVPALETTE_COUNT);
    const auto componentAt = [&](int shift) {
        std::vector<std::uint8_t> table(palette.size());
        std::ranges::transform(palette, table.begin(), [shift](std::uint32_t entry) { return entry >> shift & 0xFF; });
        cv::Mat plane;
        cv::LUT(indices, table, plane);
        return plane;
    };
    cv::Mat colour = componentAt(16);
    if (std::ranges::any_of(palette, [](std::uint32_t entry) { return (entry >> 8 & 0xFFFF) != (entry & 0xFFFF); }))
        cv::merge(std::vector{colour, componentAt(8), componentAt(0)}, colour);
    return hasTrueAlpha_ ? removeAlpha(colour, componentAt(24)) : colour;
}

Image VideoImageConverter::pixelsOf(const AVFrame& frame, const Allocator& allocate)
{
    const AVPixFmtDescriptor& stored = ffmpeg::formatOf(frame);
    const bool isGrey = stored.nb_components <= 2;
    const Shape shape = checkedShape(frame.width, frame.height, isGrey ? 1 : 3);
    if (frame.format == AV_PIX_FMT_PAL8)
        return fromMat(lookUpPalette(frame), allocate);
    if (const std::optional<Image> mosaic = isRecording_ ? interpolatedMosaicOf(frame, allocate) : std::nullopt)
        return *mosaic;
    if (const std::optional<YuvImage> yuv = ffmpeg::yuvImageOf(frame))
        return rgbOf(*yuv, allocate);

    const int depth = std::min(ffmpeg::depthOf(frame), 16);
    const bool isDeep = depth > 8;
    const bool hasAlpha = hasTrueAlpha_ && (stored.flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
    const int channels = hasAlpha ? 4 : shape.channels;
    AVPixelFormat format = isDeep ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24;
    if (hasAlpha)
        format = isDeep ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGBA;
    else if (isGrey)
        format = isDeep ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GRAY8;

    // swscale writes past the ends of rows, so it gets a padded frame of its own.
    const ffmpeg::Owner<AVFrame> converted = ffmpeg::allocateFrame(frame.width, frame.height, format);
    converter_.convert(frame, *converted);
    const cv::Mat pixels(frame.height, frame.width, CV_MAKETYPE(isDeep ? CV_16U : CV_8U, channels), converted->data[0],
                         converted->linesize[0]);
    Image image(shape, isDeep ? SampleType::UInt16 : SampleType::UInt8, allocate);
    cv::Mat view = asMat(image);
    (hasAlpha ? removeAlpha(pixels, isGrey) : pixels)
        .convertTo(view, view.type(), isDeep ? ((1 << depth) - 1) / 65535.0 : 1);
    return image;
}

} // namespace ocellus::io
