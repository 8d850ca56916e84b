#include "engine/run/frame_dealer.h"

#include "engine/core/error.h"

#include <algorithm>
#include <map>

namespace ocellus {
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
                continue; // Its own reader will meet that error.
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

FrameDealer::FrameDealer(FrameRange frames, int devices)
    : undealt_(frames), firstUnreleased_(frames.begin), mostUnreleased_(2 * devices), hands_(devices)
{
}

std::optional<int> FrameDealer::nextFor(int device) const
{
    constexpr std::int64_t fullHand = 12;
    const Hand& hand = hands_.at(device);
    const int best = std::ranges::max_element(hands_, {}, &Hand::finished)->finished;
    if (std::ssize(hand.frames) >= std::max<std::int64_t>(fullHand * hand.finished / std::max(best, 1), 1))
        return std::nullopt;
    if (!returned_.empty())
        return *returned_.begin();
    if (undealt_.size() > 0 && undealt_.begin - firstUnreleased_ < mostUnreleased_)
        return undealt_.begin;
    return std::nullopt;
}

std::optional<int> FrameDealer::deal(int device)
{
    const std::scoped_lock lock(mutex_);
    const std::optional<int> index = nextFor(device);
    if (index && returned_.erase(*index) == 0)
        ++undealt_.begin;
    if (index)
        hands_.at(device).frames.insert(*index);
    return index;
}

void FrameDealer::finish(int device, int index, std::size_t bytes)
{
    constexpr std::size_t waitingBytes = std::size_t{1} << 29;
    constexpr std::size_t mostWaiting = 1024;
    const std::scoped_lock lock(mutex_);
    hands_.at(device).frames.erase(index);
    ++hands_.at(device).finished;
    if (bytes > 0)
        mostUnreleased_ = static_cast<int>(std::max(std::min(waitingBytes / bytes, mostWaiting), 2 * hands_.size()));
}

void FrameDealer::release(int index)
{
    const std::scoped_lock lock(mutex_);
    firstUnreleased_ = index + 1;
}

std::optional<int> FrameDealer::firstHeldBy(int device)
{
    const std::scoped_lock lock(mutex_);
    const std::set<int>& frames = hands_.at(device).frames;
    return frames.empty() ? std::nullopt : std::optional(*frames.begin());
}

void FrameDealer::takeBackFrom(int device)
{
    const std::scoped_lock lock(mutex_);
    returned_.merge(std::exchange(hands_.at(device), {}).frames);
}

std::shared_ptr<FrameSource> sharedInOrder(std::shared_ptr<FrameSource> source, int first)
{
    return source->frameRate() ? std::make_shared<OrderedVideo>(std::move(source), first) : source;
}

} // namespace ocellus
