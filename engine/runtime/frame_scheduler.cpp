#include "engine/runtime/frame_scheduler.h"

#include "engine/base/error.h"

#include <algorithm>
#include <map>

namespace ocellus::runtime {
namespace {

class OrderedVideo : public FrameSource {
public:
    OrderedVideo(std::shared_ptr<FrameSource> video, int first) : video_(std::move(video)), next_(first) {}

    int frameCount() const override { return video_->frameCount(); }
    std::optional<double> frameRate() const override { return video_->frameRate(); }

    Frame read(int index, const Allocator& allocate) override
    {
        const std::scoped_lock lock(mutex_);
        if (auto kept = passed_.extract(index))
            return std::move(kept.mapped());
        for (; next_ < index; ++next_) {
            try {
                passed_.emplace(next_, video_->read(next_, allocateOnHeap));
            } catch (const Error&) {
                continue; // The reader of that frame will get the error itself.
            }
        }
        next_ = std::max(next_, index + 1);
        return video_->read(index, allocate);
    }

private:
    std::shared_ptr<FrameSource> video_;
    std::mutex mutex_;
    int next_;
    std::map<int, Frame> passed_;
};

} // namespace

FrameScheduler::FrameScheduler(FrameRange frames, int devices)
    : unassigned_(frames), firstUnreleased_(frames.begin), maxUnreleased_(2 * devices), loads_(devices)
{
}

std::optional<int> FrameScheduler::nextFor(int device) const
{
    constexpr std::int64_t maxFramesPerDevice = 12;
    const DeviceLoad& load = loads_.at(device);
    const int best = std::ranges::max_element(loads_, {}, &DeviceLoad::finished)->finished;
    if (std::ssize(load.frames) >= std::max<std::int64_t>(maxFramesPerDevice * load.finished / std::max(best, 1), 1))
        return std::nullopt;
    if (!returned_.empty())
        return *returned_.begin();
    if (unassigned_.size() > 0 && unassigned_.begin - firstUnreleased_ < maxUnreleased_)
        return unassigned_.begin;
    return std::nullopt;
}

std::optional<int> FrameScheduler::nextFrame(int device)
{
    const std::scoped_lock lock(mutex_);
    const std::optional<int> index = nextFor(device);
    if (index && returned_.erase(*index) == 0)
        ++unassigned_.begin;
    if (index)
        loads_.at(device).frames.insert(*index);
    return index;
}

void FrameScheduler::finish(int device, int index, std::size_t bytes)
{
    constexpr std::size_t waitingBytes = std::size_t{1} << 29;
    constexpr std::size_t maxWaiting = 1024;
    const std::scoped_lock lock(mutex_);
    loads_.at(device).frames.erase(index);
    ++loads_.at(device).finished;
    if (bytes > 0)
        maxUnreleased_ = static_cast<int>(std::max(std::min(waitingBytes / bytes, maxWaiting), 2 * loads_.size()));
}

void FrameScheduler::release(int index)
{
    const std::scoped_lock lock(mutex_);
    firstUnreleased_ = index + 1;
}

std::optional<int> FrameScheduler::firstPendingOf(int device)
{
    const std::scoped_lock lock(mutex_);
    const std::set<int>& frames = loads_.at(device).frames;
    return frames.empty() ? std::nullopt : std::optional(*frames.begin());
}

void FrameScheduler::requeueFramesOf(int device)
{
    const std::scoped_lock lock(mutex_);
    returned_.merge(std::exchange(loads_.at(device), {}).frames);
}

std::shared_ptr<FrameSource> shareBetweenReaders(std::shared_ptr<FrameSource> source, int first)
{
    return source->isSequential() ? std::make_shared<OrderedVideo>(std::move(source), first) : source;
}

} // namespace ocellus::runtime
