#include "engine/io/opened_file.h"

#include "engine/base/error.h"

#include <algorithm>

namespace ocellus::io {
namespace {

FrameRange rangeOf(std::optional<int> chosen, int count, std::string_view what)
{
    if (chosen && (*chosen < 0 || *chosen >= count))
        throw Error(ErrorKind::Usage, "it has no {0} {1}: the last is {2}, counting from 0", what, *chosen, count - 1);
    return chosen ? FrameRange{*chosen, *chosen + 1} : FrameRange{0, count};
}

/// Joins the pages of each time point and slice into one frame.
class SeriesFrames : public FrameSource {
public:
    SeriesFrames(const OpenedFile& file, const StoredSeries& stored, const SeriesInfo& all,
                 const PlaneSelection& choice)
        : pages_(file.pages), planes_(stored.planes), seconds_(stored.times), statesAxes_(!file.series.empty()),
          channels_(rangeOf(choice.channel, stored.planes.channels * file.channelsPerPage, "channel")),
          times_(statesAxes_ ? rangeOf(choice.time, all.times, "time point") : FrameRange{0, all.times}),
          channelsPerPage_(file.channelsPerPage), isChannelChosen_(choice.channel.has_value())
    {
        SeriesInfo selected = all;
        selected.times = times_.size();
        if (choice.channel) {
            selected.channels.clear();
            std::vector<Optics>& optics = selected.acquisition.optics;
            optics = {*choice.channel < std::ssize(optics) ? optics[*choice.channel] : Optics()};
        }
        if (!statesAxes_)
            selected.times = 1;
        info_ = std::make_shared<SeriesInfo>(std::move(selected));
    }

    int frameCount() const override { return times_.size() * planes_.slices; }

    Frame read(int index, const Allocator& allocate) override
    {
        const int slice = index % planes_.slices;
        const int time = times_.begin + index / planes_.slices;
        Frame frame = readChannels(slice, time, allocate);
        frame.series = info_;
        if (statesAxes_ && planes_.pages.size() > 1) {
            // All channels of a stack with no other axis count too, since they have no single index.
            const bool isHyperstack =
                (planes_.channels > 1 && !isChannelChosen_) ||
                std::max({planes_.channels, planes_.slices, planes_.times}) < std::ssize(planes_.pages);
            frame.plane = {isChannelChosen_ ? std::optional(channels_.begin / channelsPerPage_) : std::nullopt, slice,
                           time, isHyperstack};
        }
        if (info_->frameInterval && planes_.times > 1) {
            frame.time = seconds_.empty() ? time * *info_->frameInterval : seconds_[time];
            frame.rate = 1 / *info_->frameInterval;
        }
        return frame;
    }

private:
    Frame readChannels(int slice, int time, const Allocator& allocate) const
    {
        const auto page = [&](int channel, const Allocator& allocator) {
            return pages_->read(planes_.pages[planes_.indexOf(channel, slice, time)], allocator);
        };
        if (isChannelChosen_ && channelsPerPage_ > 1) {
            Frame frame = page(channels_.begin / channelsPerPage_, allocateOnHeap);
            frame.image =
                frame.image.channel(channels_.begin % channelsPerPage_ % frame.image.shape().channels, allocate);
            return frame;
        }
        if (isChannelChosen_ || planes_.channels == 1)
            return page(channels_.begin, allocate);

        Frame frame = page(0, allocateOnHeap);
        const Image first = frame.image;
        const auto [width, height, perPage] = first.shape();
        frame.image = Image(checkedShape(width, height, perPage * std::min(planes_.channels, maxChannels + 1)),
                            first.type(), allocate);
        for (int channel = 0; channel < planes_.channels; ++channel) {
            const Image image = channel == 0 ? first : page(channel, allocateOnHeap).image;
            if (image.format() != first.format())
                throw Error(ErrorKind::File, "its channels differ in size or type. Choose one with --channel.");
            frame.image.setChannels(channel * perPage, image);
        }
        return frame;
    }

    std::shared_ptr<FrameSource> pages_;
    Hyperstack planes_;
    std::vector<double> seconds_;
    bool statesAxes_;
    FrameRange channels_, times_;
    int channelsPerPage_;
    bool isChannelChosen_;
    std::shared_ptr<const SeriesInfo> info_;
};

SeriesInfo infoOf(const StoredSeries& stored, int channelsPerPage)
{
    SeriesInfo info{stored.name,     stored.planes.times,  stored.planes.slices,
                    stored.channels, stored.frameInterval, stored.acquisition};
    const int channels = stored.planes.channels * channelsPerPage;
    info.channels.resize(channels > 1 ? channels : 0);
    return info;
}

} // namespace

Hyperstack Hyperstack::inOrder(int channels, int slices, int times, std::string_view order)
{
    Hyperstack stack{channels, slices, times};
    stack.pages.resize(stack.indexOf(0, 0, times));
    for (int page = 0; page < std::ssize(stack.pages); ++page) {
        const std::array counts{channels, slices, times};
        std::array<int, 3> position{};
        int rest = page;
        for (const char letter : order) {
            const std::size_t axis = std::string_view("czt").find(letter);
            position.at(axis) = rest % counts.at(axis);
            rest /= counts.at(axis);
        }
        stack.pages[stack.indexOf(position[0], position[1], position[2])] = page;
    }
    return stack;
}

bool StoredSeries::setTimes(const std::vector<double>& seconds)
{
    if (planes.times < 2 || std::ssize(seconds) != planes.times || !std::isfinite(seconds.back() - seconds.front()) ||
        std::ranges::adjacent_find(seconds, std::not_fn(std::less())) != seconds.end())
        return false;
    times.clear();
    for (const double time : seconds)
        times.push_back(time - seconds.front());
    frameInterval = times.back() / (planes.times - 1);
    return true;
}

std::vector<SelectedSeries> selectSeries(const OpenedFile& file, const PlaneSelection& choice)
{
    const int count = std::max(static_cast<int>(file.series.size()), 1);
    const FrameRange chosen = rangeOf(choice.series, count, "series");
    if (file.series.empty() &&
        ((file.channelsPerPage == 1 && choice.channel.value_or(0) != 0) || choice.time.value_or(0) != 0))
        throw Error(ErrorKind::Usage,
                    "it is not a hyperstack, so it has no channel or time point to choose. For a colour, "
                    "use the channel step; for a frame, --frames.");
    if (file.series.empty() && file.channelsPerPage == 1)
        return {{file.pages, {.times = file.pages->frameCount()}}};

    std::vector<SelectedSeries> selected;
    for (int number = chosen.begin; number < chosen.end; ++number) {
        const StoredSeries stored = file.series.empty()
                                        ? StoredSeries{Hyperstack::inOrder(1, 1, file.pages->frameCount(), "czt")}
                                        : file.series[number];
        const SeriesInfo all = infoOf(stored, file.channelsPerPage);
        selected.push_back({std::make_shared<SeriesFrames>(file, stored, all, choice), all,
                            count > 1 ? std::optional(number) : std::nullopt,
                            all.times > 1 && !choice.time ? all.slices : 1});
    }
    return selected;
}

} // namespace ocellus::io
