#pragma once

#include "engine/io/camera/frame_clock.h"

#include <condition_variable>
#include <mutex>

namespace ocellus::io {

/// Accounts for every frame that a camera took, up to the latest one that a reader got.
struct FrameCounts {
    std::int64_t taken = 0;   ///< By the reader
    std::int64_t lost = 0;    ///< By the camera or its link
    std::int64_t skipped = 0; ///< Because the reader was too slow

    std::int64_t dropped() const { return lost + skipped; }

    /// As in "250 frames", and "3 dropped: 1 lost by the camera or its link, 2 because the disk was too slow".
    std::string describeTaken() const;
    std::string describeDropped(std::string_view reader) const;
};

/// Buffers a camera's frames for one reader. When it is full, the oldest frame is dropped, so the camera never waits.
/// Numbers and times count from the first frame that was pushed. Thread-safe.
class FrameQueue {
public:
    /// It is full when its frames span more than `length`, or take an eighth of the host's memory or 1 GiB.
    explicit FrameQueue(Seconds length);

    /// False if the queue is closed.
    bool push(CameraFrame frame);

    /// Waits for a frame. None once the queue is closed and empty.
    std::optional<CameraFrame> pop();

    /// Takes no more frames. Those that it holds can still be read.
    void close();

    /// Closes it, and discards the frames that it holds.
    void cancel();

    FrameCounts counts() const;

private:
    CameraFrame takeOldest();

    Seconds length_;
    std::size_t maxBytes_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<CameraFrame> frames_;
    std::size_t bytes_ = 0;
    std::optional<CameraFrame> first_; ///< Without pixels
    FrameCounts counts_;
    bool isClosed_ = false;
};

} // namespace ocellus::io
