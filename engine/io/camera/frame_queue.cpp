#include "engine/io/camera/frame_queue.h"

#include "engine/platform/host_limits.h"

#include <fmt/format.h>

namespace ocellus::io {

std::string FrameCounts::describeTaken() const
{
    return fmt::format("{} frame{}", taken, taken == 1 ? "" : "s");
}

std::string FrameCounts::describeDropped(std::string_view reader) const
{
    constexpr std::string_view byCamera = "by the camera or its link";
    const std::string byReader = fmt::format("because {} was too slow", reader);
    if (lost > 0 && skipped > 0)
        return fmt::format("{} dropped: {} {}, and {} {}", dropped(), lost, byCamera, skipped, byReader);
    return dropped() == 0 ? "none dropped" : fmt::format("{} dropped {}", dropped(), lost > 0 ? byCamera : byReader);
}

FrameQueue::FrameQueue(Seconds length)
    : length_(length), maxBytes_(std::min(std::size_t{1} << 30, platform::hostMemory().bytes / 8))
{
}

bool FrameQueue::push(CameraFrame frame)
{
    const std::scoped_lock lock(mutex_);
    if (isClosed_)
        return false;
    if (!first_)
        first_ = {.number = frame.number, .lost = frame.lost, .time = frame.time};
    frame.number -= first_->number;
    frame.lost -= first_->lost;
    frame.time -= first_->time;
    bytes_ += frame.raw.samples.bytes().size();
    frames_.push_back(std::move(frame));
    while (frames_.size() > 1 && (bytes_ > maxBytes_ || frames_.back().time - frames_.front().time > length_))
        takeOldest();
    changed_.notify_one();
    return true;
}

std::optional<CameraFrame> FrameQueue::pop()
{
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return isClosed_ || !frames_.empty(); });
    if (frames_.empty())
        return std::nullopt;
    CameraFrame frame = takeOldest();
    counts_ = {counts_.taken + 1, frame.lost, frame.number - frame.lost - counts_.taken};
    return frame;
}

CameraFrame FrameQueue::takeOldest()
{
    CameraFrame frame = std::move(frames_.front());
    frames_.pop_front();
    bytes_ -= frame.raw.samples.bytes().size();
    return frame;
}

void FrameQueue::close()
{
    const std::scoped_lock lock(mutex_);
    isClosed_ = true;
    changed_.notify_all();
}

void FrameQueue::cancel()
{
    close();
    const std::scoped_lock lock(mutex_);
    frames_.clear();
    bytes_ = 0;
}

FrameCounts FrameQueue::counts() const
{
    const std::scoped_lock lock(mutex_);
    return counts_;
}

} // namespace ocellus::io
