#include "engine/run/frame_execution.h"

#include "engine/ops/user/kernel.h"
#include "engine/run/list_readback.h"
#include "engine/run/tiled_run.h"
#include "engine/run/user_kernels.h"
#include "engine/run/volume.h"

#include <numeric>

namespace ocellus {
namespace {

Image bringToHost(CommandBatch& commands, Device& device, const Surface& pixels)
{
    Image image(pixels.format.shape, pixels.format.type,
                [&device](std::size_t bytes) { return device.pinnedMemory(bytes); });
    commands.transfer(pixels, pixels.whole(), Surface::of(image));
    return image;
}

/// One try at a whole frame. It changes the cargo only if it lands.
class FrameExecution {
public:
    FrameExecution(JobContext& context, const FramePlan& plan, FrameState& state, const Destination& destination,
                   bool keepsStages)
        : context_(context), resources_(context.resources), plan_(plan), state_(state), destination_(destination),
          keepsStages_(keepsStages), stepOutputs_(std::exchange(state.stepOutputs, {})),
          commands_(context, state.result.frame.index)
    {
        auto& checkpoints = stepOutputs_.checkpoints;
        const auto firstChanged = std::ranges::mismatch(checkpoints, plan.entries, {},
                                                        &StepOutputCache::Checkpoint::stage, &FramePlan::Entry::stage)
                                      .in1;
        checkpoints.erase(keepsStages ? firstChanged : checkpoints.begin(), checkpoints.end());
        if (!keepsStages)
            stepOutputs_.downloaded = nullptr;
    }

    /// If not, a list was full, and the frame must fly again on a new plan.
    bool succeeded() const { return succeeded_; }

    Task executeFrame()
    {
        const Clock::time_point start = Clock::now();
        if (!stepOutputs_.input)
            stepOutputs_.input = commands_.load(state_.pixels(), Box::of(plan_.input.shape.size()));
        placeOutputInVolume();
        const std::size_t first = stepOutputs_.checkpoints.size();
        image_ = first == 0 ? stepOutputs_.input : stepOutputs_.checkpoints.back().output;
        for (std::size_t entry = first; entry < plan_.entries.size(); ++entry)
            co_await play(plan_.entries[entry]);

        const DeviceBuffer output = plan_.filters ? image_ : stepOutputs_.input;
        const bool isUnchanged = !plan_.filters && !state_.result.image.empty();
        if (stepOutputs_.downloaded != output)
            stepOutputs_.image = {};
        const Surface pixels = Surface::of(output, plan_.output);
        commands_.transfer(pixels, pixels.whole(), copyTo_);
        if (destination_.wantsPixels && !isUnchanged && stepOutputs_.image.empty())
            stepOutputs_.image = bringToHost(commands_, resources_.device, pixels);
        for (ListReadback& lists : lists_)
            lists.fetch(commands_);
        destination_.onEnqueued();
        co_await commands_.lastDownload();
        std::size_t sound = first;
        for (; sound < stepOutputs_.checkpoints.size() && lists_[sound - first].allFit(); ++sound)
            co_await lists_[sound - first].collect(context_, state_.result.frame.index,
                                                   stepOutputs_.checkpoints[sound].detections);
        co_await commands_.finish();

        stepOutputs_.downloaded = keepsStages_ ? output : nullptr;
        land(first, sound);
        state_.result.latency = Clock::now() - start;
    }

private:
    Task play(const FramePlan::Entry& entry)
    {
        const Stage& stage = *entry.stage;
        const Recording& recording = stage.recording;
        std::vector<DeviceBuffer> buffers(recording.buffers.size());
        buffers[indexOf(Recording::inputId)] = image_;
        if (inVolume_ && makesOutput(entry))
            buffers[indexOf(recording.output.id)] = inVolume_;
        for (std::size_t id = 0; id < buffers.size(); ++id) {
            const BufferPlan& plan = recording.buffers[id];
            if (plan.kind == BufferPlan::Kind::Constant) {
                if (!stage.constants[id])
                    stage.constants[id] = commands_.load(plan, Box::of(plan.content.shape().size()));
                commands_.keep(buffers[id] = stage.constants[id]);
            } else if (!buffers[id]) {
                buffers[id] = resources_.device.scratchBuffer(plan.bytes);
            }
        }

        std::vector<std::size_t> launches(recording.launches.size());
        std::iota(launches.begin(), launches.end(), 0);
        lists_.emplace_back(recording, buffers);
        if (recording.launchesAfterReadbacks > 0) {
            const auto rest = launches.end() - static_cast<std::ptrdiff_t>(recording.launchesAfterReadbacks);
            const std::vector head(launches.begin(), rest);
            launches.erase(launches.begin(), rest);
            co_await commands_.play(stage, head, buffers, entry.step, Device::Tracked::Yes);
            lists_.back().fetch(commands_);
        }
        const bool endsQueue = &entry == &plan_.entries.back() && !isCopiedOnDevice();
        co_await commands_.play(stage, launches, buffers, entry.step,
                                endsQueue ? Device::Tracked::Yes : Device::Tracked::No);

        image_ = buffers[indexOf(recording.output.id)];
        stepOutputs_.checkpoints.push_back({entry.stage, keepsStages_ ? image_ : nullptr});
    }

    /// The last filter writes straight into the volume where the device allows, since a copy costs as much to enqueue.
    void placeOutputInVolume()
    {
        if (destination_.volume)
            copyTo_ = destination_.volume->slice(destination_.slice);
        if (!plan_.filters || keepsStages_ || !isCopiedOnDevice())
            return;
        const Surface::Band& slab = copyTo_.bands.front();
        inVolume_ = resources_.device.subBuffer(slab.buffer, slab.offset, plan_.output.bytes());
        if (inVolume_)
            copyTo_ = {};
    }

    bool isCopiedOnDevice() const { return !copyTo_.bands.empty() && copyTo_.bands.front().buffer; }

    bool makesOutput(const FramePlan::Entry& entry) const
    {
        const auto filters = [](const FramePlan::Entry& any) { return !any.stage->recording.isPassThrough(); };
        return &entry == &*std::find_if(plan_.entries.rbegin(), plan_.entries.rend(), filters);
    }

    /// The stages from `first` on were played, and those before `sound` had room for their lists.
    void land(std::size_t first, std::size_t sound)
    {
        std::vector<StepOutputCache::Checkpoint>& checkpoints = stepOutputs_.checkpoints;
        succeeded_ = sound == checkpoints.size();
        if (succeeded_) {
            FrameResult& result = state_.result;
            for (std::size_t i = 0; i < sound; ++i)
                result.detections.append(
                    result.mapping.then(plan_.entries[i].mapping)
                        .apply(keepsStages_ ? checkpoints[i].detections : std::move(checkpoints[i].detections)));
            result.mapping = result.mapping.then(plan_.mapping);
            if (destination_.wantsPixels && !stepOutputs_.image.empty())
                result.image = stepOutputs_.image;
        } else {
            resources_.planner.growLists(*checkpoints[sound].stage, lists_[sound - first].counts());
        }
        checkpoints.resize(keepsStages_ ? sound : 0);
        if (destination_.reuse != Reuse::Nothing)
            state_.stepOutputs = std::move(stepOutputs_);
    }

    JobContext& context_;
    ExecutorResources& resources_;
    const FramePlan& plan_;
    FrameState& state_;
    const Destination& destination_;
    bool keepsStages_;
    StepOutputCache stepOutputs_;
    DeviceBuffer image_;
    DeviceBuffer inVolume_;           ///< The slice, if the output is made there
    Surface copyTo_;                  ///< And if it is not
    std::vector<ListReadback> lists_; ///< Of the stages that were played
    bool succeeded_ = false;
    CommandBatch commands_; ///< Last, so that it waits before the buffers go
};

Task filterInTiles(JobContext& context, const Step& step, int place, FrameState& state, bool isOnlyFrame)
{
    FrameResult& result = state.result;
    TiledRun run{TileableWork::of(step, state.format()).inHostLayout(), result.frame.index, place, isOnlyFrame};
    run.input = [&state] { return state.pixels(); };
    Image output;
    const Recording whole = run.work.recordFor(context.resources.device.tuning(), run.work.wholeTile(), {});
    if (!whole.isPassThrough()) {
        output = Image(whole.output.shape, whole.output.type);
        run.output = [&output] { return Surface::of(output); };
    }
    try {
        co_await runInTiles(context, run);
    } catch (const Error& error) {
        throw error.inStep(place, step.operation->name);
    }
    result.detections.append(result.mapping.apply(std::move(run.detections)));
    result.mapping = result.mapping.then(run.work.footprint.mapping);
    if (!output.empty())
        result.image = output;
}

Task executeTiled(JobContext& context, const Steps& steps, FrameState& state, const Destination& destination)
{
    state.stepOutputs = {};
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        if (steps.list[i].enabled)
            co_await filterInTiles(context, steps.list[i], steps.first + i, state, destination.isOnlyFrame);
    }
    const MemoryBudget::Claim volumesStay(context.resources.budget, 0);
    co_await until([&volumesStay] { return volumesStay.isGranted(); });
    CommandBatch commands(context, state.result.frame.index);
    const Surface pixels = state.pixels();
    if (destination.volume)
        commands.transfer(pixels, pixels.whole(), destination.volume->slice(destination.slice));
    if (destination.wantsPixels && state.result.image.empty())
        state.result.image = bringToHost(commands, context.resources.device, pixels);
    destination.onEnqueued();
    co_await commands.finish();
    state.result.latency = Clock::now() - start;
}

Task executeInProcess(JobContext& context, const Steps& steps, FrameState& state, const Destination& destination)
{
    ExecutorResources& resources = context.resources;
    while (true) {
        const FramePlan plan =
            resources.planner.plan(steps, state.format(), destination.wantsPixels || destination.volume);
        const bool keepsStages = destination.reuse == Reuse::Steps && resources.budget.allows(plan.need(true));
        const MemoryNeed need = plan.need(keepsStages);
        if (plan.entries.empty() || !resources.budget.allows(need))
            break;
        for (const FramePlan::Entry& entry : plan.entries)
            co_await context.awaitKernels(*entry.stage);
        const MemoryBudget::Claim claim(resources.budget, need.total);
        co_await awaitGrant(resources, claim);
        try {
            FrameExecution execution(context, plan, state, destination, keepsStages);
            co_await execution.executeFrame();
            if (execution.succeeded())
                co_return;
        } catch (const OutOfDeviceMemory&) {
            resources.recoverFromFailedAllocation();
        }
    }
    co_await executeTiled(context, steps, state, destination);
}

/// The picture goes by way of the host to the child process, and on from there.
Task executeWithSandboxStep(JobContext& context, const Steps& steps, Pipeline::const_iterator apart, FrameState& state,
                            const Destination& destination)
{
    const int place = steps.first + static_cast<int>(apart - steps.list.begin());
    const Steps head{{steps.list.begin(), apart}, steps.first};
    const Destination host{true, nullptr, 0, destination.reuse, destination.isOnlyFrame, [] {}};
    co_await executeInProcess(context, head, state, host);

    // Only now may the next frame follow, since a kernel that writes to an array must see them in order.
    FrameState onward{std::move(state.result)};
    co_await runInSandbox(context, *apart, place, onward);
    const Steps tail{{std::next(apart), steps.list.end()}, place + 1};
    Destination rest = destination;
    rest.reuse = Reuse::Nothing;
    co_await executeFrame(context, tail, onward, rest);
    state.result = std::move(onward.result);
}

} // namespace

PixelFormat FrameState::format() const
{
    return result.image.empty() ? volume->format().slice : result.image.format();
}

Surface FrameState::pixels() const
{
    return result.image.empty() ? volume->slice(slice) : Surface::of(result.image);
}

Task executeFrame(JobContext& context, const Steps& steps, FrameState& state, const Destination& destination)
{
    const auto turn = std::ranges::find_if(steps.list, [](const Step& step) {
        return runsOutOfProcess(step) || (step.enabled && operationOf(step).followUp);
    });
    if (turn == steps.list.end()) {
        co_await executeInProcess(context, steps, state, destination);
        co_return;
    }

    if (runsOutOfProcess(*turn)) {
        co_await executeWithSandboxStep(context, steps, turn, state, destination);
        co_return;
    }

    // The picture waits on the device, as a volume of one slice, while the host works out how the step goes on.
    const Steps head{{steps.list.begin(), std::next(turn)}, steps.first, Steps::Sequels::LeftOut};
    const FramePlan plan = context.resources.planner.plan(head, state.format(), true);
    const std::shared_ptr<Volume> waiting =
        Volume::make(context.resources, {plan.output}, plan.need(false).total, Volume::Overflow::ToHost);
    const Destination stopover{
        false, waiting.get(), 0, destination.reuse, destination.isOnlyFrame, destination.onEnqueued};
    co_await executeInProcess(context, head, state, stopover);

    Steps tail{{turn, steps.list.end()}, steps.first + static_cast<int>(turn - steps.list.begin())};
    tail.list.front() = operationOf(*turn).followUp(turn->settings, state.result.detections);
    if (!std::exchange(state.result.detections.motion, std::nullopt))
        state.result.warning = fmt::format("{} could not place frame {} of \"{}\", and left it where it was.",
                                           turn->operation->name, state.result.frame.index, state.result.frame.source);
    state.result.image = {};
    FrameState onward{std::move(state.result), waiting};
    Destination rest = destination;
    rest.reuse = Reuse::Nothing;
    co_await executeFrame(context, tail, onward, rest);
    state.result = std::move(onward.result);
}

} // namespace ocellus
