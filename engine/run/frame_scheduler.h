#pragma once

#include "engine/core/frame.h"

#include <mutex>
#include <set>
#include <vector>

namespace ocellus {

/// Hands each frame to the device that asks first, lowest index first. For any thread.
class FrameScheduler {
public:
    FrameScheduler(FrameRange frames, int devices);

    /// None if all are out, if the results that wait for an earlier one would take too much memory, or if that device
    /// has its share: a slow one must not sit on frames that the others wait for.
    std::optional<int> nextFrame(int device);

    /// Its result, of so many bytes, has come back.
    void finish(int device, int index, std::size_t bytes);

    /// Results up to this one have been passed on.
    void release(int index);

    /// The lowest frame whose result that device still owes.
    std::optional<int> firstPendingOf(int device);

    /// The device has failed.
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

/// The same frames, for several readers at once. A video is still decoded in order: frames that a reader passes over
/// are kept for those that they were dealt to.
std::shared_ptr<FrameSource> shareBetweenReaders(std::shared_ptr<FrameSource> source, int first);

} // namespace ocellus
