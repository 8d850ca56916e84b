#pragma once

#include "engine/core/pipeline.h"
#include "engine/run/compiler.h"

#include <list>

namespace ocellus {

/// A recording with what it takes to play it on one device.
struct Stage {
    Recording recording;
    std::vector<std::shared_future<Kernel>> kernels; ///< One for each launch
    std::vector<DeviceBuffer> constants;             ///< By BufferId; null for the other buffers
};

/// The stages that one format of frame goes through.
struct Plan {
    struct Entry {
        std::shared_ptr<const Stage> stage;
        int step = -1; ///< Its place in the pipeline, or -1 for a change of layout
    };

    std::vector<Entry> entries;
    std::optional<PixelFormat> download; ///< Set if pixels are wanted and a filter changed them

    bool isCompiled() const;
};

/// Turns pipelines into plans. It keeps recent stages, so a stream records each step once, and an unchanged step is the
/// same Stage object from one preview to the next.
class Planner {
public:
    Planner(Device& device, Compiler& compiler) : device_(device), compiler_(compiler) {}

    Plan plan(const Pipeline& pipeline, PixelFormat input, bool wantsPixels);

    /// The stage's lists reached these lengths and did not all fit. Later plans get a roomier stage.
    void makeRoom(const Stage& stage, std::span<const std::uint32_t> demands);

private:
    enum class Layout { Split, Join };
    using Work = std::variant<Layout, Step>;

    struct Known {
        Work work;
        PixelFormat input;
        std::vector<std::uint32_t> demands;
        std::shared_ptr<const Stage> stage;
    };

    std::shared_ptr<const Stage> stageFor(const Work& work, PixelFormat input);
    std::shared_ptr<const Stage> record(const Known& known);

    Device& device_;
    Compiler& compiler_;
    std::list<Known> known_; ///< Most recently used first
};

} // namespace ocellus
