#pragma once

#include "engine/data/frame.h"
#include "engine/io/camera/frame_queue.h"

namespace ocellus::io {

/// Gives a job the frames of a camera, once each and in order. Their indices have no gaps, so a dropped frame shows in
/// Frame::time and FrameOrigin::droppedBefore. Thread-safe.
class CameraSource : public FrameSource {
public:
    /// What is known about a frame besides its Frame.
    struct Receipt {
        FrameCounts counts; ///< Up to and including it
        Clock::time_point arrival;
    };

    /// `buffer` is how far the job may fall behind before frames are dropped. With less than a second, the job also
    /// reads only a little ahead, which keeps the delay short.
    CameraSource(std::string input, std::optional<double> rate, Seconds buffer);

    /// For CameraStream::feed(). The source ends when it is closed.
    const std::shared_ptr<FrameQueue>& queue() const { return queue_; }

    int frameCount() const override { return unknownCount; }
    std::optional<double> frameRate() const override { return rate_; }
    Frame read(int index, const Allocator& allocate) override;

    /// Call it with the result of each frame, in order.
    Receipt finishFrame();

    /// Ends the source at once, and wakes a read() that waits.
    void cancel();

private:
    std::string input_;
    double rate_;
    std::size_t maxUnfinished_;
    std::shared_ptr<FrameQueue> queue_;

    std::mutex mutex_;
    std::condition_variable finished_;
    std::deque<Receipt> unfinished_;
    bool isCancelled_ = false;
};

} // namespace ocellus::io
