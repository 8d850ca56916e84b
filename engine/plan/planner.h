#pragma once

#include "engine/data/yuv_image.h"
#include "engine/ops/operation.h"
#include "engine/plan/stage.h"

#include <list>

namespace ocellus::plan {

/// The stages to run for one frame format, if the frame fits the device without tiling.
struct FramePlan {
    struct Entry {
        std::shared_ptr<const Stage> stage;
        int step = -1;       ///< Index in the pipeline, or -1 for a change of channel layout
        ScaleOffset mapping; ///< From this stage's input coordinates to the plan's
    };

    PixelFormat input, output;
    std::vector<Entry> entries;
    ScaleOffset mapping;  ///< From output to input coordinates
    bool filters = false; ///< False if the input image is passed through unchanged

    /// The peak memory use of one frame. With `keepsStages`, every stage's output stays allocated.
    opencl::MemoryNeed need(bool keepsStages) const;
};

/// A contiguous range of a pipeline's steps.
struct StepRange {
    /// Whether to plan each Operation::followUp with placeholder settings. The real follow-up differs from frame to
    /// frame, so such a plan only gives the output format and the memory needed.
    enum class FollowUps { Assumed, Omitted };

    Pipeline list;
    int first = 0; ///< Index of the first step in the full pipeline
    FollowUps followUps = FollowUps::Assumed;
    bool operator==(const StepRange&) const = default;
};

/// Builds FramePlans. It caches recent stages, so each step is recorded once per stream of frames, and an unchanged
/// step keeps the same Stage object from one preview to the next.
class Planner {
public:
    Planner(const opencl::Tuning& tuning, Compiler& compiler) : tuning_(tuning), compiler_(compiler) {}

    /// With `wantsPixels`, the last stage converts the output to the host's interleaved layout.
    FramePlan plan(const StepRange& steps, PixelFormat input, bool wantsPixels);

    /// The stage that converts a video frame's packed planes to RGB.
    std::shared_ptr<const Stage> conversionOf(const YuvFormat& format, PixelFormat packed);

    /// Call it when a list of the stage overflowed. Later plans get a stage whose lists hold these lengths.
    void growLists(const Stage& stage, std::span<const std::uint32_t> listLengths);

    void dropConstants();

private:
    enum class Layout { Split, Join };
    using Work = std::variant<Layout, YuvFormat, Step>;

    struct CacheEntry {
        Work work;
        PixelFormat input;
        std::vector<std::uint32_t> listLengths;
        ScaleOffset mapping;
        std::shared_ptr<const Stage> stage;
    };

    template <typename Kind>
    const CacheEntry& find(const Kind& work, PixelFormat input);
    void record(CacheEntry& cached);

    const opencl::Tuning& tuning_;
    Compiler& compiler_;
    std::list<CacheEntry> cache_; ///< Most recently used first
};

} // namespace ocellus::plan
