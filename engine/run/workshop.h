#pragma once

#include "engine/run/memory_budget.h"
#include "engine/run/route.h"
#include "engine/run/routine.h"
#include "engine/run/setting_files.h"

namespace ocellus {

class Volume;
class KernelRooms;

/// What a flight leaves on the device, and so where another flight of the same frame can start.
struct Progress {
    struct Checkpoint {
        std::shared_ptr<const Stage> stage;
        DeviceBuffer output;
        Findings findings;
    };

    DeviceBuffer input;
    std::vector<Checkpoint> checkpoints;
    DeviceBuffer downloaded; ///< The buffer that `picture` is a copy of
    Image picture;
};

/// What the last job with reuse left behind.
struct Memo {
    struct Gathered {
        Leg leg;
        std::shared_ptr<Volume> volume;
    };

    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    Framing framing;
    std::optional<Frame> frame; ///< If there was only one
    Progress progress;
    std::vector<Gathered> volumes; ///< Each is made from the one before
};

/// A reference picture with its landmarks, and what they were made of.
struct Studied {
    Pipeline steps;
    std::shared_ptr<FrameSource> source;
    int frame = 0; ///< Of the source
    LoadedPicture picture;
};

/// What the jobs on one device share. It belongs to the engine thread.
struct Workshop {
    /// `wake` is called from any thread when a worker has finished something.
    Workshop(const DeviceInfo& info, std::function<void(CompileProgress)> onCompiling,
             const std::function<void()>& wake);
    ~Workshop();
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;

    /// Drops what is on the device only to save time, if it might stand in the way of the claims and so much more.
    void shedCachesFor(std::size_t bytes);

    /// Call it while the claim of the work that failed still stands.
    void recoverFromFailedAllocation();

    Device device;
    MemoryBudget budget;
    Compiler compiler;
    Planner planner;
    SettingFiles files;
    int decoderCount;
    WorkerPool decoders;
    WorkerPool videoDecoder; ///< One thread, so that a video is read in order
    Memo memo;
    std::deque<Studied> studied; ///< The latest first
    std::vector<std::weak_ptr<Volume>> volumes;
    std::unique_ptr<KernelRooms> kernels;
};

Routine awaitGrant(Workshop& workshop, const MemoryBudget::Claim& claim);

} // namespace ocellus
