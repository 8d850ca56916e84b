#include "engine/runtime/tiled_run.h"

#include "engine/runtime/list_readback.h"
#include "engine/runtime/volume.h"

namespace ocellus::runtime {
namespace {

/// One attempt, with a fixed tiling and fixed list capacities.
class Attempt {
public:
    Attempt(JobContext& context, TiledRun& run, const plan::Tiling& tiling, std::vector<std::uint32_t>& listLengths)
        : context_(context), device_(context.resources.device), run_(run), tiling_(tiling), listLengths_(listLengths),
          recordedLengths_(listLengths), first_(stageFor(tiling.at(0))), interpreter_(context, run.step, run.input)
    {
        interpreter_.setFurtherInput(run.further);
        interpreter_.reportProgress(run.reportsProgress && tiling.count() == 1);
    }

    bool succeeded() const { return allFit_; }

    Task play()
    {
        co_await context_.awaitKernels(first_);
        const opencl::Recording& recording = first_.recording;

        // With one tile, the launches simply run in order, and none has to be repeated for a later pass.
        const Interpreter::LaunchFilter all = [](const opencl::Launch& /*launch*/) { return true; };
        if (tiling_.count() == 1)
            co_await playTile(tiling_.at(0), recording.passes - 1, all);
        for (int pass = 0; tiling_.count() > 1 && pass < recording.passes && allFit_; ++pass) {
            co_await playOnce(pass);
            for (int index = 0; visitsTiles(pass) && index < tiling_.count(); ++index) {
                co_await playTile(tiling_.at(index), pass, launchesOf(pass));
                if (run_.reportsProgress)
                    context_.reportProgress({Progress::Unit::Tiles, pass * tiling_.count() + index + 1,
                                             recording.passes * tiling_.count()});
            }
        }
        if (!allFit_)
            co_return;
        CommandBatch commands(context_, run_.frame);
        ListReadback lists(recording, interpreter_);
        lists.fetch(commands);
        co_await commands.finish();
        co_await lists.collect(context_, run_.frame, run_.detections);
    }

private:
    plan::Stage stageFor(const opencl::Tile& tile) const
    {
        return {run_.work.recordFor(device_.tuning(), tile, recordedLengths_), context_.resources.compiler};
    }

    bool makesImage(int pass) const { return pass + 1 == first_.recording.passes && run_.output; }

    bool visitsTiles(int pass) const
    {
        return makesImage(pass) || std::ranges::any_of(first_.recording.launches, [pass](const opencl::Launch& launch) {
                   return launch.pass == pass && launch.scope == opencl::LaunchScope::Reduction;
               });
    }

    Task playOnce(int pass)
    {
        const Interpreter::LaunchFilter isOnce = [pass](const opencl::Launch& launch) {
            return launch.pass == pass && launch.scope == opencl::LaunchScope::Once;
        };
        if (std::ranges::none_of(first_.recording.launches, isOnce))
            co_return;
        CommandBatch commands(context_, run_.frame);
        co_await interpreter_.run(commands, first_, isOnce);
        std::ranges::fill(first_.constants, nullptr); // Each tile uploads its own.
        co_await finishAndCount(first_.recording, commands);
    }

    static Interpreter::LaunchFilter launchesOf(int pass)
    {
        return [pass](const opencl::Launch& launch) {
            return launch.scope == opencl::LaunchScope::EachTile
                       ? launch.pass <= pass
                       : launch.scope == opencl::LaunchScope::Reduction && launch.pass == pass;
        };
    }

    Task playTile(opencl::Tile tile, int pass, Interpreter::LaunchFilter isInPass)
    {
        const plan::Stage stage = tiling_.count() == 1 ? first_ : stageFor(tile);
        co_await context_.awaitKernels(stage);
        const opencl::Recording& recording = stage.recording;
        const bool isWhole = tile.isWholeImage && tile.area == Box::of(tile.imageSize);
        const opencl::DeviceBuffer target = makesImage(pass) && isWhole ? run_.output().wholeBuffer() : nullptr;
        if (target)
            interpreter_.bind(recording.output.id, target);
        CommandBatch commands(context_, run_.frame);
        co_await interpreter_.run(commands, stage, isInPass);
        if (makesImage(pass) && !target) {
            const Box made = run_.work.footprint.output ? tile.core : tile.area;
            commands.transfer(Surface::of(interpreter_.buffer(recording.output.id), recording.output.format()),
                              tile.core.translated(-made.left, -made.top), run_.output(), made.left, made.top);
        }
        co_await finishAndCount(recording, commands);
        context_.reportSpans(run_.frame);
    }

    Task finishAndCount(const opencl::Recording& recording, CommandBatch& commands)
    {
        interpreter_.endTile(recording);
        ListReadback lists(recording, interpreter_);
        lists.fetchCounts(commands);
        co_await commands.finish();
        plan::raiseListLengths(listLengths_, lists.counts());
        allFit_ = allFit_ && lists.allFit();
    }

    JobContext& context_;
    opencl::Device& device_;
    TiledRun& run_;
    const plan::Tiling& tiling_;
    std::vector<std::uint32_t>& listLengths_; ///< Updated for the next attempt
    std::vector<std::uint32_t> recordedLengths_;
    plan::Stage first_;
    Interpreter interpreter_;
    bool allFit_ = true;
};

} // namespace

Task runInTiles(JobContext& context, TiledRun& run)
{
    context.isLongRunning = true;
    ExecutorResources& resources = context.resources;
    const auto allows = [&resources](const opencl::MemoryNeed& need) { return resources.budget.allows(need); };
    std::vector<std::uint32_t> listLengths;
    while (true) {
        const plan::TilingChoice choice = plan::chooseTiling(run.work, resources.device.tuning(), listLengths, allows);
        if (!allows(choice.need)) {
            co_await spillVolumesFor(context, choice.need, run.work.footprint);
            continue;
        }
        const plan::MemoryBudget::Claim claim(resources.budget, choice.need.total);
        co_await awaitGrant(resources, claim);
        try {
            Attempt attempt(context, run, choice.tiling, listLengths);
            co_await attempt.play();
            if (attempt.succeeded())
                co_return;
        } catch (const OutOfDeviceMemory&) {
            resources.recoverFromFailedAllocation();
        }
    }
}

} // namespace ocellus::runtime
