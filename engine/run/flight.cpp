#include "engine/run/flight.h"

#include "engine/ops/user/kernel.h"
#include "engine/run/fetched_lists.h"
#include "engine/run/own_kernels.h"
#include "engine/run/tiled_run.h"
#include "engine/run/volume.h"

#include <numeric>

namespace ocellus {
namespace {

Image bringToHost(CommandBatch& commands, Device& device, const Surface& pixels)
{
    Image picture(pixels.format.shape, pixels.format.type,
                  [&device](std::size_t bytes) { return device.pinnedMemory(bytes); });
    commands.transfer(pixels, pixels.whole(), Surface::of(picture));
    return picture;
}

/// One try at a whole frame. It changes the cargo only if it lands.
class Flight {
public:
    Flight(Errand& errand, const Plan& plan, Cargo& cargo, const Destination& destination, bool keepsStages)
        : errand_(errand), workshop_(errand.workshop), plan_(plan), cargo_(cargo), destination_(destination),
          keepsStages_(keepsStages), progress_(std::exchange(cargo.progress, {})),
          commands_(errand, cargo.result.frame.index)
    {
        auto& checkpoints = progress_.checkpoints;
        const auto firstChanged =
            std::ranges::mismatch(checkpoints, plan.entries, {}, &Progress::Checkpoint::stage, &Plan::Entry::stage).in1;
        checkpoints.erase(keepsStages ? firstChanged : checkpoints.begin(), checkpoints.end());
        if (!keepsStages)
            progress_.downloaded = nullptr;
    }

    /// If not, a list was full, and the frame must fly again on a new plan.
    bool hasLanded() const { return hasLanded_; }

    Routine fly()
    {
        const Clock::time_point start = Clock::now();
        if (!progress_.input)
            progress_.input = commands_.load(cargo_.pixels(), Box::of(plan_.input.shape.size()));
        placeOutputInVolume();
        const std::size_t first = progress_.checkpoints.size();
        picture_ = first == 0 ? progress_.input : progress_.checkpoints.back().output;
        for (std::size_t entry = first; entry < plan_.entries.size(); ++entry)
            co_await play(plan_.entries[entry]);

        const DeviceBuffer output = plan_.filters ? picture_ : progress_.input;
        const bool isUnchanged = !plan_.filters && !cargo_.result.picture.empty();
        if (progress_.downloaded != output)
            progress_.picture = {};
        const Surface pixels = Surface::of(output, plan_.output);
        commands_.transfer(pixels, pixels.whole(), copyTo_);
        if (destination_.wantsPixels && !isUnchanged && progress_.picture.empty())
            progress_.picture = bringToHost(commands_, workshop_.device, pixels);
        for (FetchedLists& lists : lists_)
            lists.fetch(commands_);
        destination_.onEnqueued();
        co_await commands_.lastDownload();
        std::size_t sound = first;
        for (; sound < progress_.checkpoints.size() && lists_[sound - first].allFit(); ++sound)
            co_await lists_[sound - first].collect(errand_, cargo_.result.frame.index,
                                                   progress_.checkpoints[sound].findings);
        co_await commands_.finish();

        progress_.downloaded = keepsStages_ ? output : nullptr;
        land(first, sound);
        cargo_.result.latency = Clock::now() - start;
    }

private:
    Routine play(const Plan::Entry& entry)
    {
        const Stage& stage = *entry.stage;
        const Recording& recording = stage.recording;
        std::vector<DeviceBuffer> buffers(recording.buffers.size());
        buffers[indexOf(Recording::inputId)] = picture_;
        if (inVolume_ && makesOutput(entry))
            buffers[indexOf(recording.output.id)] = inVolume_;
        for (std::size_t id = 0; id < buffers.size(); ++id) {
            const BufferPlan& plan = recording.buffers[id];
            if (plan.kind == BufferPlan::Kind::Constant) {
                if (!stage.constants[id])
                    stage.constants[id] = commands_.load(plan, Box::of(plan.content.shape().size()));
                commands_.keep(buffers[id] = stage.constants[id]);
            } else if (!buffers[id]) {
                buffers[id] = workshop_.device.scratchBuffer(plan.bytes);
            }
        }

        std::vector<std::size_t> launches(recording.launches.size());
        std::iota(launches.begin(), launches.end(), 0);
        lists_.emplace_back(recording, buffers);
        if (recording.launchesAfterReports > 0) {
            const auto rest = launches.end() - static_cast<std::ptrdiff_t>(recording.launchesAfterReports);
            const std::vector head(launches.begin(), rest);
            launches.erase(launches.begin(), rest);
            co_await commands_.play(stage, head, buffers, entry.step, Device::Tracked::Yes);
            lists_.back().fetch(commands_);
        }
        const bool endsQueue = &entry == &plan_.entries.back() && !isCopiedOnDevice();
        co_await commands_.play(stage, launches, buffers, entry.step,
                                endsQueue ? Device::Tracked::Yes : Device::Tracked::No);

        picture_ = buffers[indexOf(recording.output.id)];
        progress_.checkpoints.push_back({entry.stage, keepsStages_ ? picture_ : nullptr});
    }

    /// The last filter writes straight into the volume where the device allows, since a copy costs as much to enqueue.
    void placeOutputInVolume()
    {
        if (destination_.volume)
            copyTo_ = destination_.volume->slice(destination_.slice);
        if (!plan_.filters || keepsStages_ || !isCopiedOnDevice())
            return;
        const Surface::Band& slab = copyTo_.bands.front();
        inVolume_ = workshop_.device.partOf(slab.buffer, slab.offset, plan_.output.bytes());
        if (inVolume_)
            copyTo_ = {};
    }

    bool isCopiedOnDevice() const { return !copyTo_.bands.empty() && copyTo_.bands.front().buffer; }

    bool makesOutput(const Plan::Entry& entry) const
    {
        const auto filters = [](const Plan::Entry& any) { return !any.stage->recording.passesPictureOn(); };
        return &entry == &*std::find_if(plan_.entries.rbegin(), plan_.entries.rend(), filters);
    }

    /// The stages from `first` on were played, and those before `sound` had room for their lists.
    void land(std::size_t first, std::size_t sound)
    {
        std::vector<Progress::Checkpoint>& checkpoints = progress_.checkpoints;
        hasLanded_ = sound == checkpoints.size();
        if (hasLanded_) {
            FrameResult& result = cargo_.result;
            for (std::size_t i = 0; i < sound; ++i)
                result.findings.append(
                    result.mapping.then(plan_.entries[i].mapping)
                        .carry(keepsStages_ ? checkpoints[i].findings : std::move(checkpoints[i].findings)));
            result.mapping = result.mapping.then(plan_.mapping);
            if (destination_.wantsPixels && !progress_.picture.empty())
                result.picture = progress_.picture;
        } else {
            workshop_.planner.makeRoom(*checkpoints[sound].stage, lists_[sound - first].counts());
        }
        checkpoints.resize(keepsStages_ ? sound : 0);
        if (destination_.reuse != Reuse::Nothing)
            cargo_.progress = std::move(progress_);
    }

    Errand& errand_;
    Workshop& workshop_;
    const Plan& plan_;
    Cargo& cargo_;
    const Destination& destination_;
    bool keepsStages_;
    Progress progress_;
    DeviceBuffer picture_;
    DeviceBuffer inVolume_;           ///< The slice, if the output is made there
    Surface copyTo_;                  ///< And if it is not
    std::vector<FetchedLists> lists_; ///< Of the stages that were played
    bool hasLanded_ = false;
    CommandBatch commands_; ///< Last, so that it waits before the buffers go
};

Routine filterInTiles(Errand& errand, const Step& step, int place, Cargo& cargo, bool isOnlyFrame)
{
    FrameResult& result = cargo.result;
    TiledRun run{TileableWork::of(step, cargo.format()).inHostLayout(), result.frame.index, place, isOnlyFrame};
    run.input = [&cargo] { return cargo.pixels(); };
    Image output;
    const Recording whole = run.work.recordFor(errand.workshop.device.tuning(), run.work.wholeTile(), {});
    if (!whole.passesPictureOn()) {
        output = Image(whole.output.shape, whole.output.type);
        run.output = [&output] { return Surface::of(output); };
    }
    try {
        co_await runInTiles(errand, run);
    } catch (const Error& error) {
        throw error.inStep(place, step.operation->name);
    }
    result.findings.append(result.mapping.carry(std::move(run.findings)));
    result.mapping = result.mapping.then(run.work.footprint.mapping);
    if (!output.empty())
        result.picture = output;
}

Routine goStepByStep(Errand& errand, const Steps& steps, Cargo& cargo, const Destination& destination)
{
    cargo.progress = {};
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        if (steps.list[i].enabled)
            co_await filterInTiles(errand, steps.list[i], steps.first + i, cargo, destination.isOnlyFrame);
    }
    const MemoryBudget::Claim volumesStay(errand.workshop.budget, 0);
    co_await until([&volumesStay] { return volumesStay.isGranted(); });
    CommandBatch commands(errand, cargo.result.frame.index);
    const Surface pixels = cargo.pixels();
    if (destination.volume)
        commands.transfer(pixels, pixels.whole(), destination.volume->slice(destination.slice));
    if (destination.wantsPixels && cargo.result.picture.empty())
        cargo.result.picture = bringToHost(commands, errand.workshop.device, pixels);
    destination.onEnqueued();
    co_await commands.finish();
    cargo.result.latency = Clock::now() - start;
}

Routine flyStraight(Errand& errand, const Steps& steps, Cargo& cargo, const Destination& destination)
{
    Workshop& workshop = errand.workshop;
    while (true) {
        const Plan plan = workshop.planner.plan(steps, cargo.format(), destination.wantsPixels || destination.volume);
        const bool keepsStages = destination.reuse == Reuse::Steps && workshop.budget.allows(plan.need(true));
        const MemoryNeed need = plan.need(keepsStages);
        if (plan.entries.empty() || !workshop.budget.allows(need))
            break;
        for (const Plan::Entry& entry : plan.entries)
            co_await errand.awaitKernels(*entry.stage);
        const MemoryBudget::Claim claim(workshop.budget, need.total);
        co_await awaitGrant(workshop, claim);
        try {
            Flight flight(errand, plan, cargo, destination, keepsStages);
            co_await flight.fly();
            if (flight.hasLanded())
                co_return;
        } catch (const OutOfDeviceMemory&) {
            workshop.recoverFromFailedAllocation();
        }
    }
    co_await goStepByStep(errand, steps, cargo, destination);
}

/// The picture goes by way of the host to the child process, and on from there.
Routine flyPastChild(Errand& errand, const Steps& steps, Pipeline::const_iterator apart, Cargo& cargo,
                     const Destination& destination)
{
    const int place = steps.first + static_cast<int>(apart - steps.list.begin());
    const Steps head{{steps.list.begin(), apart}, steps.first};
    const Destination host{true, nullptr, 0, destination.reuse, destination.isOnlyFrame, [] {}};
    co_await flyStraight(errand, head, cargo, host);

    // Only now may the next frame follow, since a kernel that writes to an array must see them in order.
    Cargo onward{std::move(cargo.result)};
    co_await runApart(errand, *apart, place, onward);
    const Steps tail{{std::next(apart), steps.list.end()}, place + 1};
    Destination rest = destination;
    rest.reuse = Reuse::Nothing;
    co_await fly(errand, tail, onward, rest);
    cargo.result = std::move(onward.result);
}

} // namespace

PixelFormat Cargo::format() const
{
    return result.picture.empty() ? volume->format().slice : result.picture.format();
}

Surface Cargo::pixels() const
{
    return result.picture.empty() ? volume->slice(slice) : Surface::of(result.picture);
}

Routine fly(Errand& errand, const Steps& steps, Cargo& cargo, const Destination& destination)
{
    const auto turn = std::ranges::find_if(
        steps.list, [](const Step& step) { return runsApart(step) || (step.enabled && operationOf(step).sequel); });
    if (turn == steps.list.end()) {
        co_await flyStraight(errand, steps, cargo, destination);
        co_return;
    }

    if (runsApart(*turn)) {
        co_await flyPastChild(errand, steps, turn, cargo, destination);
        co_return;
    }

    // The picture waits on the device, as a volume of one slice, while the host works out how the step goes on.
    const Steps head{{steps.list.begin(), std::next(turn)}, steps.first, Steps::Sequels::LeftOut};
    const Plan plan = errand.workshop.planner.plan(head, cargo.format(), true);
    const std::shared_ptr<Volume> waiting =
        Volume::make(errand.workshop, {plan.output}, plan.need(false).total, Volume::Overflow::ToHost);
    const Destination stopover{
        false, waiting.get(), 0, destination.reuse, destination.isOnlyFrame, destination.onEnqueued};
    co_await flyStraight(errand, head, cargo, stopover);

    Steps tail{{turn, steps.list.end()}, steps.first + static_cast<int>(turn - steps.list.begin())};
    tail.list.front() = operationOf(*turn).sequel(turn->settings, cargo.result.findings);
    if (!std::exchange(cargo.result.findings.motion, std::nullopt))
        cargo.result.warning = fmt::format("{} could not place frame {} of \"{}\", and left it where it was.",
                                           turn->operation->name, cargo.result.frame.index, cargo.result.frame.source);
    cargo.result.picture = {};
    Cargo onward{std::move(cargo.result), waiting};
    Destination rest = destination;
    rest.reuse = Reuse::Nothing;
    co_await fly(errand, tail, onward, rest);
    cargo.result = std::move(onward.result);
}

} // namespace ocellus
