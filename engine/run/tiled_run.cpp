#include "engine/run/tiled_run.h"

#include "engine/run/fetched_lists.h"
#include "engine/run/volume.h"

namespace ocellus {
namespace {

template <typename Wanted>
std::vector<std::size_t> launchesWhere(const Recording& recording, Wanted wanted)
{
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < recording.launches.size(); ++i) {
        if (wanted(recording.launches[i]))
            chosen.push_back(i);
    }
    return chosen;
}

/// One try, with one tiling and one set of lists.
class Attempt {
public:
    Attempt(Errand& errand, TiledRun& run, const Tiling& tiling, std::vector<std::uint32_t>& demands)
        : errand_(errand), device_(errand.workshop.device), run_(run), tiling_(tiling), demands_(demands),
          recordedDemands_(demands), first_(stageFor(tiling.at(0))), buffers_(first_.recording.buffers.size())
    {
    }

    bool succeeded() const { return allFit_; }

    Routine play()
    {
        co_await errand_.awaitKernels(first_);
        const Recording& recording = first_.recording;
        for (std::size_t id = 0; id < buffers_.size(); ++id) {
            if (recording.buffers[id].kind == BufferPlan::Kind::Shared)
                buffers_[id] = device_.scratchBuffer(recording.buffers[id].bytes);
        }
        for (int pass = 0; pass < recording.passes && allFit_; ++pass) {
            co_await playOnce(pass);
            for (int index = 0; visitsTiles(pass) && index < tiling_.count(); ++index) {
                co_await playTile(tiling_.at(index), pass);
                errand_.reportSpans(run_.frame);
                if (run_.reportsHeadway)
                    errand_.report(
                        {Headway::Unit::Tiles, pass * tiling_.count() + index + 1, recording.passes * tiling_.count()});
            }
        }
        if (!allFit_)
            co_return;
        CommandBatch commands(errand_, run_.frame);
        FetchedLists lists(recording, buffers_);
        lists.fetch(commands);
        co_await commands.finish();
        co_await lists.collect(errand_, run_.frame, run_.findings);
    }

private:
    Stage stageFor(const Tile& tile) const
    {
        return {run_.work.recordFor(device_.tuning(), tile, recordedDemands_), errand_.workshop.compiler};
    }

    bool makesPicture(int pass) const { return pass + 1 == first_.recording.passes && run_.output; }

    bool visitsTiles(int pass) const
    {
        return makesPicture(pass) || std::ranges::any_of(first_.recording.launches, [pass](const Launch& launch) {
                   return launch.pass == pass && launch.cadence == Cadence::Survey;
               });
    }

    /// The shared buffers, and whichever others the launches name.
    std::vector<DeviceBuffer> buffersFor(const Recording& recording, std::span<const std::size_t> launches,
                                         const Tile& tile, CommandBatch& commands) const
    {
        std::vector<DeviceBuffer> buffers = buffers_;
        for (const std::size_t launch : launches) {
            for (const Argument& argument : recording.launches[launch].arguments) {
                const auto* id = std::get_if<BufferId>(&argument);
                if (!id || buffers[indexOf(*id)])
                    continue;
                const BufferPlan& plan = recording.buffers[indexOf(*id)];
                if (*id == Recording::inputId)
                    buffers[indexOf(*id)] = commands.load(run_.input(), tile.area);
                else
                    buffers[indexOf(*id)] = plan.kind == BufferPlan::Kind::Constant ? commands.load(plan, tile.area)
                                                                                    : device_.scratchBuffer(plan.bytes);
            }
        }
        return buffers;
    }

    Routine playOnce(int pass)
    {
        const std::vector<std::size_t> launches = launchesWhere(first_.recording, [pass](const Launch& launch) {
            return launch.pass == pass && launch.cadence == Cadence::Once;
        });
        if (launches.empty())
            co_return;
        CommandBatch commands(errand_, run_.frame);
        const std::vector<DeviceBuffer> buffers = buffersFor(first_.recording, launches, tiling_.at(0), commands);
        co_await commands.play(first_, launches, buffers, run_.step, Device::Tracked::Yes);
        co_await finishAndCount(first_.recording, commands);
    }

    Routine playTile(Tile tile, int pass)
    {
        const Stage stage = stageFor(tile);
        co_await errand_.awaitKernels(stage);
        const Recording& recording = stage.recording;
        const std::vector<std::size_t> launches = launchesWhere(recording, [pass](const Launch& launch) {
            return launch.cadence == Cadence::EachTile ? launch.pass <= pass
                                                       : launch.cadence == Cadence::Survey && launch.pass == pass;
        });
        CommandBatch commands(errand_, run_.frame);
        const std::vector<DeviceBuffer> buffers = buffersFor(recording, launches, tile, commands);
        co_await commands.play(stage, launches, buffers, run_.step, Device::Tracked::Yes);
        if (makesPicture(pass)) {
            const Box made = run_.work.footprint.output ? tile.core : tile.area;
            commands.transfer(Surface::of(buffers[indexOf(recording.output.id)], recording.output.format()),
                              tile.core.movedBy(-made.left, -made.top), run_.output(), made.left, made.top);
        }
        co_await finishAndCount(recording, commands);
    }

    Routine finishAndCount(const Recording& recording, CommandBatch& commands)
    {
        FetchedLists lists(recording, buffers_);
        lists.fetchCounts(commands);
        co_await commands.finish();
        raiseDemands(demands_, lists.counts());
        allFit_ = allFit_ && lists.allFit();
    }

    Errand& errand_;
    Device& device_;
    TiledRun& run_;
    const Tiling& tiling_;
    std::vector<std::uint32_t>& demands_; ///< For the next try
    std::vector<std::uint32_t> recordedDemands_;
    Stage first_;
    std::vector<DeviceBuffer> buffers_; ///< The shared ones
    bool allFit_ = true;
};

} // namespace

Routine runInTiles(Errand& errand, TiledRun& run)
{
    errand.isLong = true;
    Workshop& workshop = errand.workshop;
    const auto allows = [&workshop](const MemoryNeed& need) { return workshop.budget.allows(need); };
    std::vector<std::uint32_t> demands;
    while (true) {
        const TilingChoice choice = chooseTiling(run.work, workshop.device.tuning(), demands, allows);
        if (!allows(choice.need)) {
            co_await makeRoomFor(errand, choice.need, run.work.footprint);
            continue;
        }
        const MemoryBudget::Claim claim(workshop.budget, choice.need.total);
        co_await awaitGrant(workshop, claim);
        try {
            Attempt attempt(errand, run, choice.tiling, demands);
            co_await attempt.play();
            if (attempt.succeeded())
                co_return;
        } catch (const OutOfDeviceMemory&) {
            workshop.recoverFromFailedAllocation();
        }
    }
}

} // namespace ocellus
