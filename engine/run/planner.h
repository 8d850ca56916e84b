#pragma once

#include "engine/ops/operation.h"
#include "engine/run/stage.h"

#include <list>

namespace ocellus {

/// The stages that one format of frame goes through, if it fits the device in one piece.
struct FramePlan {
    struct Entry {
        std::shared_ptr<const Stage> stage;
        int step = -1;       ///< Its place in the pipeline, or -1 for a change of layout
        ScaleOffset mapping; ///< From its input to the plan's
    };

    PixelFormat input, output;
    std::vector<Entry> entries;
    ScaleOffset mapping;  ///< From the output to the input
    bool filters = false; ///< Whether the output is another picture than the input

    /// The most that a frame holds at one time.
    MemoryNeed need(bool keepsStages) const;
};

/// Steps that follow each other in a pipeline.
struct Steps {
    /// A plan with sequels tells only what comes out, and what that needs: the real ones differ from frame to frame.
    enum class Sequels { Assumed, LeftOut };

    Pipeline list;
    int first = 0; ///< The place of the first in the whole pipeline
    Sequels sequels = Sequels::Assumed;
    bool operator==(const Steps&) const = default;
};

/// Turns steps into plans. It keeps recent stages, so a stream records each step once, and an unchanged step is the
/// same Stage object from one preview to the next.
class Planner {
public:
    Planner(const Tuning& tuning, Compiler& compiler) : tuning_(tuning), compiler_(compiler) {}

    /// Only if pixels are wanted does the last stage leave them in the host's layout.
    FramePlan plan(const Steps& steps, PixelFormat input, bool wantsPixels);

    /// The stage's lists reached these lengths and did not all fit. Later plans get a roomier stage.
    void growLists(const Stage& stage, std::span<const std::uint32_t> listLengths);

    void dropConstants();

private:
    enum class Layout { Split, Join };
    using Work = std::variant<Layout, Step>;

    struct Known {
        Work work;
        PixelFormat input;
        std::vector<std::uint32_t> listLengths;
        ScaleOffset mapping;
        std::shared_ptr<const Stage> stage;
    };

    template <typename Kind>
    const Known& find(const Kind& work, PixelFormat input);
    void record(Known& known);

    const Tuning& tuning_;
    Compiler& compiler_;
    std::list<Known> known_; ///< Most recently used first
};

} // namespace ocellus
