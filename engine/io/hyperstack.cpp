#include "engine/io/hyperstack.h"

#include "engine/base/error.h"

#include <algorithm>

namespace ocellus::io {
namespace {

class SelectedPages : public FrameSource {
public:
    SelectedPages(std::unique_ptr<FrameSource> all, std::vector<int> chosen)
        : all_(std::move(all)), chosen_(std::move(chosen))
    {
    }

    int frameCount() const override { return static_cast<int>(chosen_.size()); }
    Frame read(int index, const Allocator& allocate) override { return all_->read(chosen_[index], allocate); }

private:
    std::unique_ptr<FrameSource> all_;
    std::vector<int> chosen_;
};

/// Tells each frame its position in the hyperstack.
class PositionedPages : public FrameSource {
public:
    PositionedPages(std::unique_ptr<FrameSource> all, const Hyperstack& stack)
        : all_(std::move(all)), channels_(stack.channels), slices_(stack.slices),
          isHyperstack_(std::max({stack.channels, stack.slices, stack.times}) < std::ssize(stack.pages)),
          planeOfPage_(all_->frameCount(), -1)
    {
        for (int plane = 0; plane < std::ssize(stack.pages); ++plane)
            planeOfPage_.at(stack.pages[plane]) = plane;
    }

    int frameCount() const override { return all_->frameCount(); }

    Frame read(int index, const Allocator& allocate) override
    {
        Frame frame = all_->read(index, allocate);
        if (const int plane = planeOfPage_[index]; plane >= 0)
            frame.plane = {plane % channels_, plane / channels_ % slices_, plane / channels_ / slices_, isHyperstack_};
        return frame;
    }

private:
    std::unique_ptr<FrameSource> all_;
    int channels_, slices_;
    bool isHyperstack_;
    std::vector<int> planeOfPage_; ///< Values are Hyperstack::indexOf(); -1 for a page of another image
};

FrameRange rangeOf(std::optional<int> chosen, int count, std::string_view what)
{
    if (chosen && (*chosen < 0 || *chosen >= count))
        throw Error(ErrorKind::Usage, "it has no {0} {1}: its {0}s run from 0 to {2}", what, *chosen, count - 1);
    return chosen ? FrameRange{*chosen, *chosen + 1} : FrameRange{0, count};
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

std::unique_ptr<FrameSource> selectPlanes(std::unique_ptr<FrameSource> pages,
                                          const std::optional<Hyperstack>& hyperstack, const PlaneSelection& choice)
{
    if (!hyperstack && (choice.channel.value_or(0) != 0 || choice.time.value_or(0) != 0))
        throw Error(ErrorKind::Usage,
                    "it is not a hyperstack, so it has no channel or time point to choose. For a colour, "
                    "use the channel step; for a frame, --frames.");
    if (hyperstack && hyperstack->pages.size() > 1)
        pages = std::make_unique<PositionedPages>(std::move(pages), *hyperstack);
    if (!hyperstack || (!choice.channel && !choice.time))
        return pages;

    const FrameRange channels = rangeOf(choice.channel, hyperstack->channels, "channel");
    const FrameRange times = rangeOf(choice.time, hyperstack->times, "time point");
    std::vector<int> chosen;
    for (int channel = channels.begin; channel < channels.end; ++channel) {
        for (int time = times.begin; time < times.end; ++time) {
            for (int slice = 0; slice < hyperstack->slices; ++slice)
                chosen.push_back(hyperstack->pages[hyperstack->indexOf(channel, slice, time)]);
        }
    }
    return std::make_unique<SelectedPages>(std::move(pages), std::move(chosen));
}

} // namespace ocellus::io
