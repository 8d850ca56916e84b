#pragma once

#include "engine/run/execution_plan.h"
#include "engine/run/memory_budget.h"
#include "engine/run/setting_file_cache.h"
#include "engine/run/task.h"

namespace ocellus {

class Volume;
class SandboxPool;

/// What a flight leaves on the device, and so where another flight of the same frame can start.
struct StepOutputCache {
    struct Checkpoint {
        std::shared_ptr<const Stage> stage;
        DeviceBuffer output;
        Detections detections;
    };

    DeviceBuffer input;
    std::vector<Checkpoint> checkpoints;
    DeviceBuffer downloaded; ///< The buffer that `picture` is a copy of
    Image image;
};

/// What the last job with reuse left behind.
struct PreviewCache {
    struct CachedVolume {
        Phase phase;
        std::shared_ptr<Volume> volume;
    };

    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    InputOverrides overrides;
    std::optional<Frame> frame; ///< If there was only one
    StepOutputCache stepOutputs;
    std::vector<CachedVolume> volumes; ///< Each is made from the one before
};

/// A reference picture with its landmarks, and what they were made of.
struct CachedReference {
    Pipeline steps;
    std::shared_ptr<FrameSource> source;
    int frame = 0; ///< Of the source
    LoadedImage image;
};

/// What the jobs on one device share. It belongs to the engine thread.
struct ExecutorResources {
    /// `wake` is called from any thread when a worker has finished something.
    ExecutorResources(const DeviceInfo& info, std::function<void(CompileProgress)> onCompiling,
                      const std::function<void()>& wake);
    ~ExecutorResources();
    ExecutorResources(const ExecutorResources&) = delete;
    ExecutorResources& operator=(const ExecutorResources&) = delete;

    /// Drops what is on the device only to save time, if it might stand in the way of the claims and so much more.
    void evictCachesFor(std::size_t bytes);

    /// Call it while the claim of the work that failed still stands.
    void recoverFromFailedAllocation();

    Device device;
    MemoryBudget budget;
    Compiler compiler;
    Planner planner;
    SettingFileCache files;
    int decoderCount;
    WorkerPool decoders;
    WorkerPool videoDecoder; ///< One thread, so that a video is read in order
    PreviewCache previewCache;
    std::deque<CachedReference> references; ///< The latest first
    std::vector<std::weak_ptr<Volume>> volumes;
    std::unique_ptr<SandboxPool> kernels;
};

Task awaitGrant(ExecutorResources& resources, const MemoryBudget::Claim& claim);

} // namespace ocellus
