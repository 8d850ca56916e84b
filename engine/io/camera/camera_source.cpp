#include "engine/io/camera/camera_source.h"

namespace ocellus::io {

CameraSource::CameraSource(std::string input, std::optional<double> rate, Seconds buffer)
    : input_(std::move(input)), rate_(rate.value_or(FrameClock::defaultRate)),
      maxUnfinished_(buffer < Seconds(1) ? 2 : SIZE_MAX), queue_(std::make_shared<FrameQueue>(buffer))
{
}

Frame CameraSource::read(int index, const Allocator& allocate)
{
    std::unique_lock lock(mutex_);
    finished_.wait(lock, [this] { return isCancelled_ || unfinished_.size() < maxUnfinished_; });
    lock.unlock();
    const std::optional<CameraFrame> taken = queue_->pop();
    if (!taken)
        throw EndOfSource();
    const FrameCounts counts = queue_->counts();
    lock.lock();
    unfinished_.push_back({counts, taken->arrival});
    lock.unlock();

    const auto position = static_cast<int>(counts.taken - 1);
    return {.image = taken->raw.toImage(allocate),
            .source = input_,
            .index = index,
            .time = Seconds(taken->time).count(),
            .rate = taken->rate,
            .origin = {input_, position, position, {}, counts.dropped(), input_}};
}

CameraSource::Receipt CameraSource::finishFrame()
{
    const std::scoped_lock lock(mutex_);
    const Receipt receipt = unfinished_.at(0);
    unfinished_.pop_front();
    finished_.notify_one();
    return receipt;
}

void CameraSource::cancel()
{
    queue_->cancel();
    const std::scoped_lock lock(mutex_);
    isCancelled_ = true;
    finished_.notify_all();
}

} // namespace ocellus::io
