#include "engine/io/video_index.h"

#include "engine/core/error.h"

#include <algorithm>

namespace ocellus {
namespace {

double statedRate(const VideoDecoder& decoder)
{
    constexpr double usualRate = 25;
    const AVRational rate = av_guess_frame_rate(&decoder.container(), &decoder.stream(), nullptr);
    return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : usualRate;
}

/// Whether the file ends before its own table of frames, or its stated length, says that it should.
bool isCutShort(const VideoDecoder& decoder, double secondsSeen)
{
    AVStream& stream = decoder.stream();
    const AVFormatContext& container = decoder.container();
    const AVIndexEntry* last = avformat_index_get_entry(&stream, avformat_index_get_entries_count(&stream) - 1);
    if (last && last->pos + last->size > avio_size(container.pb))
        return true;
    const double slack = 0.1 + 2 / statedRate(decoder);
    const bool isAvi =
        std::string_view(container.iformat->name) == "avi"; // FFmpeg shortens its length to fit the file.
    const double stated = isAvi ? static_cast<double>(stream.nb_frames) * av_q2d(stream.time_base)
                                : static_cast<double>(container.duration) / AV_TIME_BASE;
    return container.duration_estimation_method == AVFMT_DURATION_FROM_STREAM && secondsSeen + slack < stated;
}

/// False if the packets do not each have a stamp of their own.
bool readStamps(VideoDecoder& decoder, VideoIndex& index)
{
    bool stamped = true;
    bool endsBroken = false;
    double secondsSeen = 0;
    while (const AVPacket* packet = decoder.nextPacket()) {
        if (const std::int64_t stamp = std::max(packet->pts, packet->dts); stamp != AV_NOPTS_VALUE) {
            const AVRational unit = decoder.container().streams[packet->stream_index]->time_base;
            secondsSeen = std::max(secondsSeen, static_cast<double>(stamp + packet->duration) * av_q2d(unit));
        }
        if (packet->stream_index != decoder.stream().index || packet->size == 0)
            continue;
        endsBroken = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;
        stamped = stamped && packet->pts != AV_NOPTS_VALUE;
        if (packet->flags & AV_PKT_FLAG_KEY)
            index.keyFrames.push_back({packet->pts, packet->dts == AV_NOPTS_VALUE ? packet->pts : packet->dts});
        // Frames before the first key frame cannot be decoded, and an edit list hides others.
        if (!index.keyFrames.empty() && packet->pts >= index.keyFrames.front().shownAt &&
            (packet->flags & AV_PKT_FLAG_DISCARD) == 0)
            index.stamps.push_back(packet->pts);
    }
    if (endsBroken || isCutShort(decoder, secondsSeen))
        throw Error(Fault::File, "the video is cut short");
    std::ranges::sort(index.stamps);
    return stamped && !index.stamps.empty() && std::ranges::adjacent_find(index.stamps) == index.stamps.end() &&
           std::ranges::is_sorted(index.keyFrames, {}, &KeyFrame::shownAt);
}

} // namespace

VideoIndex::VideoIndex(const std::string& path)
{
    VideoDecoder decoder(path);
    frameRate = statedRate(decoder);
    if (readStamps(decoder, *this)) {
        const AVRational unit = decoder.stream().time_base;
        for (const std::int64_t stamp : stamps)
            times.push_back(static_cast<double>((stamp - stamps.front()) * unit.num) / unit.den);
        if (times.size() > 1)
            frameRate = static_cast<double>(times.size() - 1) / times.back();
        return;
    }

    stamps.clear();
    for (VideoDecoder counter(path); counter.nextFrame();)
        times.push_back(static_cast<double>(times.size()) / frameRate);
    if (times.empty())
        throw Error(Fault::File, "the video has no frames");
}

const KeyFrame& VideoIndex::keyFrameFor(int index) const
{
    return *std::prev(std::ranges::upper_bound(keyFrames, stamps[index], {}, &KeyFrame::shownAt));
}

} // namespace ocellus
