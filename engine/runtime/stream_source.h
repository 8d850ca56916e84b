#pragma once

#include "engine/base/error.h"
#include "engine/data/frame.h"

#include <mutex>

namespace ocellus::runtime {

/// A FrameSource for frames that arrive one after another, with no known end, as from a camera. Run it with frames from
/// 0 to FrameSource::unknownCount, or to a smaller limit.
class StreamSource : public FrameSource {
public:
    /// Waits for the next frame, and returns none at the end. It should return early if its job is stopped.
    using Next = std::function<std::optional<Frame>(const Allocator&)>;

    explicit StreamSource(Next next) : next_(std::move(next)) {}

    int frameCount() const override { return unknownCount; }

    Frame read(int index, const Allocator& allocate) override
    {
        const std::scoped_lock lock(mutex_);
        if (!hasEnded_ && index != nextIndex_)
            throw Error(ErrorKind::Usage, "A live source can be read only once, in order from its first frame.");
        std::optional<Frame> frame = hasEnded_ ? std::nullopt : next_(allocate);
        hasEnded_ = !frame;
        if (hasEnded_)
            throw EndOfSource();
        frame->index = frame->origin.position = frame->origin.page = nextIndex_++;
        return std::move(*frame);
    }

private:
    Next next_;
    std::mutex mutex_;
    int nextIndex_ = 0;
    bool hasEnded_ = false;
};

} // namespace ocellus::runtime
