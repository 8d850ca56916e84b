#pragma once

#include "engine/data/frame.h"

#include <mutex>
#include <set>
#include <vector>

namespace ocellus::runtime {

/// Assigns frames to devices on demand, lowest index first. Thread-safe.
class FrameScheduler {
public:
    FrameScheduler(FrameRange frames, int devices);

    /// Returns nullopt if all frames are assigned, if out-of-order results would take too much memory, or if the device
    /// already has its share: a slow device must not hold frames that the others wait for.
    std::optional<int> nextFrame(int device);

    /// Records that the frame's result, of size `bytes`, has arrived.
    void finish(int device, int index, std::size_t bytes);

    /// Records that the results up to and including `index` have been delivered.
    void release(int index);

    /// The lowest frame that is assigned to the device and not finished.
    std::optional<int> firstPendingOf(int device);

    /// Makes the pending frames of a failed device available to the others.
    void requeueFramesOf(int device);

private:
    struct DeviceLoad {
        std::set<int> frames;
        int finished = 0;
    };

    std::optional<int> nextFor(int device) const;

    std::mutex mutex_;
    FrameRange unassigned_;
    int firstUnreleased_;
    int maxUnreleased_;
    std::set<int> returned_;
    std::vector<DeviceLoad> loads_;
};

/// Wraps a source for concurrent readers. A video is still decoded in order: frames that one reader skips are buffered
/// for the readers that they were assigned to.
std::shared_ptr<FrameSource> shareBetweenReaders(std::shared_ptr<FrameSource> source, int first);

} // namespace ocellus::runtime
