#pragma once

#include "engine/run/flight.h"
#include "engine/run/study.h"
#include "engine/run/volume.h"

namespace ocellus {

/// Frames on their way through some steps, several at a time: while one is decoded, others are uploaded, computed,
/// downloaded and delivered. They start and arrive in order. A frame's error waits its turn too, unless the device has
/// broken down.
class Stream {
public:
    struct Course {
        Steps steps;
        std::shared_ptr<Volume> from; ///< Without it, the frames are the job's source's
        std::optional<Volume::Overflow> gathers;
        bool delivers = false; ///< To the job's onFrame

        /// Each is called once: with the first frame before it starts, and with the volume before it has a slice.
        std::function<void(const Cargo&)> onFirstFrame;
        std::function<void(const std::shared_ptr<Volume>&)> onVolume;
    };

    Stream(Errand& errand, Course course, PipelineResolver& resolver);

    Routine run();

    /// Null if nothing was gathered.
    const std::shared_ptr<Volume>& volume() const { return volume_; }

private:
    std::optional<int> indexOfTurn(int turn) const;
    Routine carryOrFailInTurn(int turn, int index);
    Routine carry(int turn, int index);
    Routine fetch(int index, Cargo& cargo, std::optional<Error>& unreadable);
    Routine resolveSteps(const Frame& frame, std::optional<Steps>& steps);
    Destination prepare(const Cargo& cargo, const Steps& steps);
    std::future<void> deliver(int index, FrameResult result, const std::optional<Error>& unreadable);

    Errand& errand_;
    Course course_;
    PipelineResolver& resolver_;
    FrameRange frames_;
    Reuse reuse_;
    std::shared_ptr<Volume> volume_;
    int slices_ = 0; ///< Frames that have started
    int underWay_ = 0;
    int mostUnderWay_ = 1; ///< Raised once the size of a frame is known
    int flying_ = 0;
    int mostFlying_ = 1;
    int nextToStart_ = 0; ///< These two count turns
    int nextToArrive_ = 0;
};

} // namespace ocellus
