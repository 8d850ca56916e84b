#include "engine/io/video/video_index.h"

#include "engine/io/byte_reader.h"

#include <algorithm>

namespace ocellus::io {
namespace {

double guessedRate(const VideoDecoder& decoder)
{
    constexpr double usualRate = 25;
    const AVRational rate = av_guess_frame_rate(&decoder.container(), &decoder.stream(), nullptr);
    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : usualRate;
}

/// An AVI file is a series of RIFF chunks, each of which states its size.
bool holdsWholeRiffChunks(const platform::InputFile& file)
{
    std::uint64_t end = 0;
    while (end + 8 <= file.size()) {
        const std::string header = readRange(file, {end, 8});
        if (!header.starts_with("RIFF"))
            break;
        end += std::uint64_t{8} + littleEndian(header, 4, 4);
    }
    return end == file.size();
}

/// Whether the file is shorter than its own frame index or stated duration implies.
bool isCutShort(const VideoDecoder& decoder, const std::string& path, double secondsSeen)
{
    if (ffmpeg::isRecording(decoder.container()))
        return false;
    AVStream& stream = decoder.stream();
    const AVFormatContext& container = decoder.container();
    const AVIndexEntry* last = avformat_index_get_entry(&stream, avformat_index_get_entries_count(&stream) - 1);
    if (last && last->pos + last->size > avio_size(container.pb))
        return true;
    const double slack = 0.1 + 2 / guessedRate(decoder);
    const bool isAvi = ffmpeg::isAvi(container); // FFmpeg shortens its length to fit the file.
    const double stated = isAvi ? static_cast<double>(stream.nb_frames) * av_q2d(stream.time_base)
                                : static_cast<double>(container.duration) / AV_TIME_BASE;
    // An AVI's length includes dropped frames at its end, which give no packets.
    return container.duration_estimation_method == AVFMT_DURATION_FROM_STREAM && secondsSeen + slack < stated &&
           !(isAvi && holdsWholeRiffChunks(platform::InputFile(path)));
}

/// Finds the packets of H.264 that hold only the second field of a frame, and so give no frame of their own.
class SecondFieldFinder {
public:
    explicit SecondFieldFinder(const AVCodecParameters& parameters)
    {
        if (parameters.codec_id != AV_CODEC_ID_H264)
            return;
        codec_.reset(ffmpeg::allocated(avcodec_alloc_context3(nullptr)));
        ffmpeg::check(avcodec_parameters_to_context(codec_.get(), &parameters));
        parser_.reset(av_parser_init(parameters.codec_id));
        if (parser_)
            parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    }

    /// It must see every packet, in order.
    bool isSecondField(const AVPacket& packet)
    {
        if (!parser_)
            return false;
        std::uint8_t* parsed = nullptr;
        int size = 0;
        av_parser_parse2(parser_.get(), codec_.get(), &parsed, &size, packet.data, packet.size, packet.pts, packet.dts,
                         packet.pos);
        const bool isField = parser_->picture_structure == AV_PICTURE_STRUCTURE_TOP_FIELD ||
                             parser_->picture_structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD;
        // The parser states an order only for a field that could pair with the one before it.
        const bool isSecond = isField && followsFirstField_ && parser_->field_order != AV_FIELD_UNKNOWN;
        followsFirstField_ = isField && !isSecond;
        return isSecond;
    }

private:
    ffmpeg::Owner<AVCodecContext> codec_;
    ffmpeg::Owner<AVCodecParserContext> parser_;
    bool followsFirstField_ = false;
};

/// Xvid and similar encoders write a dropped frame as a bare header, which decodes to nothing.
bool mayBeUncodedFrame(const AVCodecParameters& parameters, const AVPacket& packet)
{
    constexpr int maxHeaderBytes = 8;
    return parameters.codec_id == AV_CODEC_ID_MPEG4 && packet.size <= maxHeaderBytes;
}

/// What the packets' time stamps can be used for.
enum class StampUse {
    IdentifyFrames,
    TimesOnly, ///< They are the frames' times, but were given to the packets in decoding order
    Nothing,
};

/// A raw stream has no stamps, so a tool that wraps it numbers the packets, although the decoder reorders them.
bool areInDecodingOrder(const AVCodecParameters& parameters, std::span<const std::int64_t> stamps)
{
    return (parameters.codec_id == AV_CODEC_ID_H264 || parameters.codec_id == AV_CODEC_ID_HEVC) &&
           parameters.video_delay > 0 && std::ranges::is_sorted(stamps);
}

/// The stamps are of use only if each packet is one frame with a unique time stamp.
StampUse readStamps(VideoDecoder& decoder, const std::string& path, VideoIndex& index)
{
    const AVCodecParameters& parameters = *decoder.stream().codecpar;
    SecondFieldFinder fields(parameters);
    bool stamped = true;
    bool endsBroken = false;
    double secondsSeen = 0;
    const bool isRecording = ffmpeg::isRecording(decoder.container());
    int frameBytes = 0;
    while (const AVPacket* packet = decoder.nextPacket()) {
        if (isRecording && packet->size < std::exchange(frameBytes, packet->size))
            break; // The program or the computer stopped within this frame.
        if (const std::int64_t stamp = std::max(packet->pts, packet->dts); stamp != AV_NOPTS_VALUE) {
            const AVRational unit = decoder.container().streams[packet->stream_index]->time_base;
            secondsSeen = std::max(secondsSeen, static_cast<double>(stamp + packet->duration) * av_q2d(unit));
        }
        if (packet->stream_index != decoder.stream().index || packet->size == 0)
            continue;
        endsBroken = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
        if (fields.isSecondField(*packet))
            continue;
        stamped = stamped && packet->pts != AV_NOPTS_VALUE && !mayBeUncodedFrame(parameters, *packet);
        if (packet->flags & AV_PKT_FLAG_KEY)
            index.keyFrames.push_back({packet->pts, packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts});
        // Frames before the first key frame cannot be decoded, and an edit list hides others.
        if (!index.keyFrames.empty() && packet->pts >= index.keyFrames.front().pts &&
            (packet->flags & AV_PKT_FLAG_DISCARD) == 0)
            index.stamps.push_back(packet->pts);
    }
    if (endsBroken || isCutShort(decoder, path, secondsSeen))
        throw Error(ErrorKind::File, "the video is cut short");
    const bool isDecodingOrder = areInDecodingOrder(parameters, index.stamps);
    std::ranges::sort(index.stamps);
    if (!stamped || decoder.hasChangedPalette() || index.stamps.empty() ||
        std::ranges::adjacent_find(index.stamps) != index.stamps.end() ||
        !std::ranges::is_sorted(index.keyFrames, {}, &KeyFrame::pts))
        return StampUse::Nothing;
    return isDecodingOrder ? StampUse::TimesOnly : StampUse::IdentifyFrames;
}

/// A stamp for each frame that comes out of the decoder. AVI has only decoding stamps, so the frames that the decoder
/// holds back to the end have none, and are taken to follow at the usual interval.
std::vector<std::int64_t> decodedStamps(const std::string& path)
{
    std::vector<std::int64_t> stamps;
    VideoDecoder decoder(path);
    while (const ffmpeg::Owner<AVFrame> frame = decoder.nextFrame())
        stamps.push_back(frame->best_effort_timestamp);
    const auto firstMissing = std::ranges::find(stamps, AV_NOPTS_VALUE);
    if (firstMissing - stamps.begin() < 2 ||
        std::count(firstMissing, stamps.end(), AV_NOPTS_VALUE) < stamps.end() - firstMissing)
        return stamps;
    std::vector<std::int64_t> intervals;
    for (auto stamp = stamps.begin() + 1; stamp != firstMissing; ++stamp)
        intervals.push_back(av_sat_sub64(*stamp, *std::prev(stamp)));
    const auto median = intervals.begin() + (std::ssize(intervals) - 1) / 2;
    std::ranges::nth_element(intervals, median);
    for (auto stamp = firstMissing; stamp != stamps.end(); ++stamp)
        *stamp = av_sat_add64(*std::prev(stamp), *median);
    return stamps;
}

FrameTimes timesOfVideo(const VideoDecoder& decoder, std::span<const std::int64_t> stamps)
{
    const AVInputFormat& format = *decoder.container().iformat;
    const AVStream& stream = decoder.stream();
    // AVI counts whole frames, and so rounds nothing.
    TimeStamps stored{.resolution = ffmpeg::isAvi(decoder.container()) ? 0 : av_q2d(stream.time_base)};
    // For other containers, FFmpeg's average is over the stamps, and counts no dropped frames.
    const std::string_view name = format.name;
    if ((name.starts_with("matroska") || name == "flv") && stream.avg_frame_rate.num > 0 &&
        stream.avg_frame_rate.den > 0)
        stored.statedRate = av_q2d(stream.avg_frame_rate);
    if ((format.flags & AVFMT_NOTIMESTAMPS) == 0 && std::ranges::count(stamps, AV_NOPTS_VALUE) == 0) {
        for (const std::int64_t stamp : stamps) {
            const auto ticks = static_cast<double>(av_sat_sub64(stamp, stamps.front()));
            stored.seconds.push_back(ticks * stream.time_base.num / stream.time_base.den);
        }
        if (FrameTimes times(stored); times.rate())
            return times;
    }
    return {stamps.size(), guessedRate(decoder)};
}

} // namespace

VideoIndex::VideoIndex(const std::string& path)
{
    VideoDecoder decoder(path);
    if (const StampUse use = readStamps(decoder, path, *this); use == StampUse::IdentifyFrames) {
        times = timesOfVideo(decoder, stamps);
    } else {
        const std::vector<std::int64_t> decoded = decodedStamps(path);
        times = timesOfVideo(decoder, use == StampUse::TimesOnly && decoded.size() == stamps.size() ? stamps : decoded);
        stamps.clear();
    }
    if (times.count() == 0)
        throw Error(ErrorKind::File, "the video has no frames");
}

const KeyFrame& VideoIndex::keyFrameFor(int index) const
{
    return *std::prev(std::ranges::upper_bound(keyFrames, stamps[index], {}, &KeyFrame::pts));
}

} // namespace ocellus::io
