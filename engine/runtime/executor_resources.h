#pragma once

#include "engine/plan/execution_plan.h"
#include "engine/plan/memory_budget.h"
#include "engine/runtime/setting_file_cache.h"
#include "engine/runtime/task.h"

namespace ocellus::runtime {

class Volume;
class SandboxPool;

/// A frame's input and step outputs, kept on the device so that the next run can start at the first changed step.
struct StepOutputCache {
    struct Checkpoint {
        std::shared_ptr<const plan::Stage> stage;
        opencl::DeviceBuffer output;
        Detections detections;
    };

    opencl::DeviceBuffer input;
    std::vector<Checkpoint> checkpoints;
    opencl::DeviceBuffer downloaded; ///< The buffer that `image` was downloaded from
    Image image;
};

/// The results kept from the last job with Job::reuse set.
struct PreviewCache {
    struct CachedVolume {
        plan::Phase phase;
        std::shared_ptr<Volume> volume;
    };

    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    InputOverrides overrides;
    std::optional<Frame> frame; ///< Set if the job had only one frame
    StepOutputCache stepOutputs;
    std::vector<CachedVolume> volumes;      ///< Each is computed from the previous one
    std::optional<CachedVolume> unfiltered; ///< What a detector in the volume measures, if it searches a filtered one
};

/// The tiles of the last preview that stitched, and their mosaic. All but `stitched` are the cache key.
struct CachedMosaic {
    std::shared_ptr<FrameSource> source;
    FrameRange frames;
    InputOverrides overrides;
    Pipeline steps;
    bool hasLaterSteps = false;
    std::shared_ptr<FrameSource> stitched;
};

/// A reference image with its features. `steps`, `source` and `frame` are the cache key.
struct CachedReference {
    Pipeline steps;
    std::shared_ptr<FrameSource> source;
    int frame = 0; ///< Index in `source`
    LoadedImage image;
};

/// The device, caches and worker threads that the jobs of one executor share. Use it only on the executor's thread.
struct ExecutorResources {
    /// `wake` is called from any thread when a worker has finished a task.
    ExecutorResources(const opencl::DeviceInfo& info, std::function<void(plan::CompileProgress)> onCompiling,
                      const std::function<void()>& wake);
    ~ExecutorResources();
    ExecutorResources(const ExecutorResources&) = delete;
    ExecutorResources& operator=(const ExecutorResources&) = delete;

    /// Frees cached device buffers if the current claims plus `bytes` might not fit otherwise.
    void evictCachesFor(std::size_t bytes);

    /// Frees caches and lowers the memory cap. Call it while the failed work still holds its claim.
    void recoverFromFailedAllocation();

    opencl::Device device;
    plan::MemoryBudget budget;
    plan::Compiler compiler;
    plan::Planner planner;
    SettingFileCache files;
    int decoderCount;
    TaskQueue decoders;
    TaskQueue videoDecoder; ///< One thread, so that a video is read in order
    TaskQueue collectors;   ///< Turn downloads into tables. Behind the decoders, they would hold up the device.
    PreviewCache previewCache;
    CachedMosaic mosaic;
    std::deque<CachedReference> references; ///< Newest first
    std::vector<std::weak_ptr<Volume>> volumes;
    std::unique_ptr<SandboxPool> kernels;
};

/// Waits until the claim is granted, then evicts caches if they are in its way.
Task awaitGrant(ExecutorResources& resources, const plan::MemoryBudget::Claim& claim);

} // namespace ocellus::runtime
