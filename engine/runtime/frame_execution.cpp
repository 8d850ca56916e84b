#include "engine/runtime/frame_execution.h"

#include "engine/ops/user/kernel.h"
#include "engine/runtime/interpreter.h"
#include "engine/runtime/list_readback.h"
#include "engine/runtime/tiled_run.h"
#include "engine/runtime/user_kernels.h"
#include "engine/runtime/volume.h"

namespace ocellus::runtime {
namespace {

Image downloadImage(CommandBatch& commands, opencl::Device& device, const Surface& pixels)
{
    Image image(pixels.format.shape, pixels.format.type,
                [&device](std::size_t bytes) { return device.pinnedMemory(bytes); });
    commands.transfer(pixels, pixels.whole(), Surface::of(image));
    return image;
}

/// One attempt to run a frame without tiling. It updates the frame's detections and image only if it succeeds.
class FrameExecution {
public:
    FrameExecution(JobContext& context, const plan::FramePlan& plan, FrameState& state,
                   const FrameDestination& destination, bool keepsStages)
        : context_(context), resources_(context.resources), plan_(plan), state_(state), destination_(destination),
          keepsStages_(keepsStages), stepOutputs_(std::exchange(state.stepOutputs, {})),
          commands_(context, state.result.frame.index)
    {
        auto& checkpoints = stepOutputs_.checkpoints;
        const auto firstChanged =
            std::ranges::mismatch(checkpoints, plan.entries, {}, &StepOutputCache::Checkpoint::stage,
                                  &plan::FramePlan::Entry::stage)
                .in1;
        checkpoints.erase(keepsStages ? firstChanged : checkpoints.begin(), checkpoints.end());
        if (!keepsStages)
            stepOutputs_.downloaded = nullptr;
    }

    /// If false, a list overflowed and the frame must run again with a new plan.
    bool succeeded() const { return succeeded_; }

    Task executeFrame()
    {
        const Clock::time_point start = Clock::now();
        if (!stepOutputs_.input && state_.volume && state_.volume->format().depth == 1)
            stepOutputs_.input = state_.pixels().wholeBuffer();
        if (!stepOutputs_.input)
            stepOutputs_.input = commands_.load(state_.pixels(), Box::of(plan_.input.shape.size()));
        placeOutputInVolume();
        const std::size_t first = stepOutputs_.checkpoints.size();
        image_ = first == 0 ? stepOutputs_.input : stepOutputs_.checkpoints.back().output;
        for (std::size_t entry = first; entry < plan_.entries.size(); ++entry)
            co_await play(plan_.entries[entry]);

        const opencl::DeviceBuffer output = plan_.filters ? image_ : stepOutputs_.input;
        const bool isUnchanged = !plan_.filters && !state_.result.image.empty();
        if (stepOutputs_.downloaded != output)
            stepOutputs_.image = {};
        const Surface pixels = Surface::of(output, plan_.output);
        commands_.transfer(pixels, pixels.whole(), copyTo_);
        if (destination_.wantsPixels && !isUnchanged && stepOutputs_.image.empty())
            stepOutputs_.image = downloadImage(commands_, resources_.device, pixels);
        for (ListReadback& lists : lists_)
            lists.fetch(commands_);
        destination_.onEnqueued();
        co_await commands_.lastDownload();
        std::size_t validEnd = first;
        for (; validEnd < stepOutputs_.checkpoints.size() && lists_[validEnd - first].allFit(); ++validEnd)
            co_await lists_[validEnd - first].collect(context_, state_.result.frame.index,
                                                      stepOutputs_.checkpoints[validEnd].detections);
        co_await commands_.finish();

        stepOutputs_.downloaded = keepsStages_ ? output : nullptr;
        storeResults(first, validEnd);
        state_.result.latency = Clock::now() - start;
    }

private:
    Task play(const plan::FramePlan::Entry& entry)
    {
        const plan::Stage& stage = *entry.stage;
        const opencl::Recording& recording = stage.recording;
        Interpreter interpreter(context_, entry.step);
        interpreter.setFurtherInput(state_.furtherInputOf(entry.step));
        interpreter.reportProgress(destination_.isOnlyFrame);
        interpreter.bind(opencl::Recording::inputId, image_);
        if (inVolume_ && makesOutput(entry))
            interpreter.bind(recording.output.id, inVolume_);

        using Tracked = opencl::Device::Tracked;
        const Tracked last = &entry == &plan_.entries.back() && !isCopiedOnDevice() ? Tracked::Yes : Tracked::No;
        const bool readsBackEarly = recording.launches.back().isAfterReadbacks;
        co_await interpreter.run(commands_, stage, std::not_fn(&opencl::Launch::isAfterReadbacks),
                                 readsBackEarly ? Tracked::Yes : last);
        lists_.emplace_back(recording, interpreter);
        if (readsBackEarly) {
            lists_.back().fetch(commands_);
            co_await interpreter.run(commands_, stage, &opencl::Launch::isAfterReadbacks, last);
        }
        image_ = interpreter.buffer(recording.output.id);
        stepOutputs_.checkpoints.push_back({entry.stage, keepsStages_ ? image_ : nullptr});
    }

    /// If the device allows, the last filter writes directly into the volume: a copy costs as much to enqueue as a
    /// launch.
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

    bool makesOutput(const plan::FramePlan::Entry& entry) const
    {
        const auto filters = [](const plan::FramePlan::Entry& any) { return !any.stage->recording.isPassThrough(); };
        return &entry == &*std::find_if(plan_.entries.rbegin(), plan_.entries.rend(), filters);
    }

    /// The stages from `first` on were executed, and those before `validEnd` did not overflow their lists.
    void storeResults(std::size_t first, std::size_t validEnd)
    {
        std::vector<StepOutputCache::Checkpoint>& checkpoints = stepOutputs_.checkpoints;
        succeeded_ = validEnd == checkpoints.size();
        if (succeeded_) {
            FrameResult& result = state_.result;
            for (std::size_t i = 0; i < validEnd; ++i) {
                Detections found = keepsStages_ ? checkpoints[i].detections : std::move(checkpoints[i].detections);
                found.setStep(plan_.entries[i].step);
                result.detections.append(std::move(found).mapped(result.mapping.then(plan_.entries[i].mapping)));
            }
            result.mapping = result.mapping.then(plan_.mapping);
            if (destination_.wantsPixels && !stepOutputs_.image.empty())
                result.image = stepOutputs_.image;
        } else {
            resources_.planner.growLists(*checkpoints[validEnd].stage, lists_[validEnd - first].counts());
        }
        checkpoints.resize(keepsStages_ ? validEnd : 0);
        if (destination_.reuse != Reuse::Nothing)
            state_.stepOutputs = std::move(stepOutputs_);
    }

    JobContext& context_;
    ExecutorResources& resources_;
    const plan::FramePlan& plan_;
    FrameState& state_;
    const FrameDestination& destination_;
    bool keepsStages_;
    StepOutputCache stepOutputs_;
    opencl::DeviceBuffer image_;
    opencl::DeviceBuffer inVolume_;   ///< The volume's slice, if the output is written directly to it
    Surface copyTo_;                  ///< Otherwise, where to copy the output
    std::vector<ListReadback> lists_; ///< One per executed stage
    bool succeeded_ = false;
    CommandBatch commands_; ///< Declared last, so that it waits before the buffers are released
};

Task filterInTiles(JobContext& context, const Step& step, int stepIndex, FrameState& state, bool isOnlyFrame)
{
    FrameResult& result = state.result;
    TiledRun run{plan::TileableWork::of(step, state.format()).inHostLayout(), result.frame.index, stepIndex,
                 isOnlyFrame};
    run.input = [&state] { return state.pixels(); };
    run.further = state.furtherInputOf(stepIndex);
    Image output;
    const opencl::Recording whole = run.work.recordFor(context.resources.device.tuning(), run.work.wholeTile(), {});
    if (!whole.isPassThrough()) {
        output = Image(whole.output.shape, whole.output.type);
        run.output = [&output] { return Surface::of(output); };
    }
    try {
        co_await runInTiles(context, run);
    } catch (const Error& error) {
        throw error.inStep(stepIndex, step.operation->name);
    }
    run.detections.setStep(stepIndex);
    result.detections.append(std::move(run.detections).mapped(result.mapping));
    result.mapping = result.mapping.then(run.work.footprint.mapping);
    if (!output.empty())
        result.image = output;
}

Task executeTiled(JobContext& context, const plan::StepRange& steps, FrameState& state,
                  const FrameDestination& destination)
{
    state.stepOutputs = {};
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        if (steps.list[i].enabled)
            co_await filterInTiles(context, steps.list[i], steps.first + i, state, destination.isOnlyFrame);
    }
    const plan::MemoryBudget::Claim spillGuard(context.resources.budget, 0);
    co_await until([&spillGuard] { return spillGuard.isGranted(); });
    CommandBatch commands(context, state.result.frame.index);
    const Surface pixels = state.pixels();
    if (destination.volume)
        commands.transfer(pixels, pixels.whole(), destination.volume->slice(destination.slice));
    if (destination.wantsPixels && state.result.image.empty())
        state.result.image = downloadImage(commands, context.resources.device, pixels);
    destination.onEnqueued();
    co_await commands.finish();
    state.result.latency = Clock::now() - start;
}

Task executeInProcess(JobContext& context, const plan::StepRange& steps, FrameState& state,
                      const FrameDestination& destination)
{
    ExecutorResources& resources = context.resources;
    while (true) {
        const plan::FramePlan plan =
            resources.planner.plan(steps, state.format(), destination.wantsPixels || destination.volume);
        const bool keepsStages = destination.reuse == Reuse::Steps && resources.budget.allows(plan.need(true));
        opencl::MemoryNeed need = plan.need(keepsStages);
        // With no step to run, a preview still keeps its input on the device for the next one.
        const bool keepsOnlyInput = plan.entries.empty() && destination.volume && destination.reuse != Reuse::Nothing;
        if (keepsOnlyInput)
            need.add(plan.input.bytes());
        if ((plan.entries.empty() && !keepsOnlyInput) || !resources.budget.allows(need))
            break;
        for (const plan::FramePlan::Entry& entry : plan.entries)
            co_await context.awaitKernels(*entry.stage);
        const plan::MemoryBudget::Claim claim(resources.budget, need.total);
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

/// Runs the steps before the sandboxed one, passes the image to the child process via the host, then runs the rest.
Task executeWithSandboxStep(JobContext& context, const plan::StepRange& steps, Pipeline::const_iterator sandboxStep,
                            FrameState& state, const FrameDestination& destination)
{
    const int stepIndex = steps.first + static_cast<int>(sandboxStep - steps.list.begin());
    const plan::StepRange head{{steps.list.begin(), sandboxStep}, steps.first};
    const FrameDestination host{true, nullptr, 0, destination.reuse, destination.isOnlyFrame, [] {}};
    co_await executeInProcess(context, head, state, host);

    // The next frame may start only after this, since a kernel that writes to an array must see frames in order.
    FrameState nextState = state.continuedIn(nullptr);
    co_await runInSandbox(context, *sandboxStep, stepIndex, nextState);
    const plan::StepRange tail{{std::next(sandboxStep), steps.list.end()}, stepIndex + 1};
    FrameDestination rest = destination;
    rest.reuse = Reuse::Nothing;
    co_await executeFrame(context, tail, nextState, rest);
    state.result = std::move(nextState.result);
}

/// Runs `head`, and keeps its output on the device, as a volume of one slice.
Task executeAndKeep(JobContext& context, const plan::StepRange& head, FrameState& state,
                    const FrameDestination& destination, std::shared_ptr<Volume>& kept)
{
    const plan::FramePlan plan = context.resources.planner.plan(head, state.format(), true);
    kept = Volume::make(context.resources, {plan.output}, plan.need(false).total, Volume::Overflow::ToHost);
    FrameDestination toKept{false, kept.get(), 0, destination.reuse, destination.isOnlyFrame, destination.onEnqueued};
    if (head.followUps == plan::StepRange::FollowUps::Omitted) {
        co_await executeInProcess(context, head, state, toKept);
    } else {
        // A later user kernel must see the frames in order.
        toKept.onEnqueued = [] {};
        co_await executeFrame(context, head, state, toKept);
    }
}

/// Continues from the kept image. A preview's cache holds only the steps before it.
Task executeRest(JobContext& context, const plan::StepRange& tail, FrameState& state, FrameDestination destination,
                 const std::shared_ptr<Volume>& kept)
{
    FrameState nextState = state.continuedIn(kept);
    destination.reuse = Reuse::Nothing;
    co_await executeFrame(context, tail, nextState, destination);
    state.result = std::move(nextState.result);
}

bool needsUnfilteredFrame(const Pipeline& steps, int index)
{
    const Step& step = steps[index];
    return step.enabled && ops::operationOf(step).measuresFrame && !step.furtherInput &&
           ops::hasFilters({steps.begin(), steps.begin() + index});
}

/// The number of the earliest step whose output a later one reads and does not have yet.
std::optional<int> firstOutputToKeep(const plan::StepRange& steps)
{
    std::optional<int> first;
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        const Step& step = steps.list[i];
        if (!step.enabled || !step.operation->furtherInput || step.furtherInput)
            continue;
        const int number = step.settings[*step.operation->furtherInput];
        if (number < steps.first || number > steps.first + i)
            throw Error(
                ErrorKind::Usage,
                "it can read only the output of an earlier step, with no step across slices in between: from {} to {}",
                steps.first, steps.first + i)
                .inStep(steps.first + i, step.operation->name);
        first = std::min(first.value_or(number), number);
    }
    return first;
}

/// Runs the steps up to that number, and gives their output to the later steps that read it.
Task executeKeepingOutputOf(int number, JobContext& context, const plan::StepRange& steps, FrameState& state,
                            const FrameDestination& destination)
{
    const auto split = steps.list.begin() + (number - steps.first);
    const plan::StepRange head{{steps.list.begin(), split}, steps.first};
    std::shared_ptr<Volume> kept;
    co_await executeAndKeep(context, head, state, destination, kept);

    plan::StepRange tail{{split, steps.list.end()}, number};
    for (int i = 0; i < std::ssize(tail.list); ++i) {
        if (Step& step = tail.list[i];
            step.operation->furtherInput && step.settings[*step.operation->furtherInput] == number) {
            step.furtherInput = kept->format().slice;
            state.furtherInputs[number + i] = kept;
        }
    }
    co_await executeRest(context, tail, state, destination, kept);
}

/// Gives each step that measures the frame, and comes after a filter, the unfiltered frame as its further input.
Task keepUnfilteredFrames(JobContext& context, plan::StepRange& steps, FrameState& state, bool isOnlyFrame)
{
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        if (!needsUnfilteredFrame(steps.list, i))
            continue;
        const plan::StepRange geometry{ops::withOnlyGeometry({steps.list.begin(), steps.list.begin() + i}),
                                       steps.first};
        FrameState copy{state.result, state.volume, state.slice};
        const FrameDestination destination{.isOnlyFrame = isOnlyFrame, .onEnqueued = [] {}};
        std::shared_ptr<Volume> kept;
        co_await executeAndKeep(context, geometry, copy, destination, kept);
        steps.list[i].furtherInput = kept->format().slice;
        state.furtherInputs[steps.first + i] = kept;
    }
}

} // namespace

FrameState FrameState::continuedIn(std::shared_ptr<Volume> pixels)
{
    if (pixels)
        result.image = {};
    return {.result = std::move(result), .volume = std::move(pixels), .furtherInputs = furtherInputs};
}

std::function<Surface()> FrameState::furtherInputOf(int step) const
{
    return [this, step] { return furtherInputs.at(step)->slice(0); };
}

PixelFormat FrameState::format() const
{
    return result.image.empty() ? volume->format().slice : result.image.format();
}

Surface FrameState::pixels() const
{
    return result.image.empty() ? volume->slice(slice) : Surface::of(result.image);
}

Task executeFrame(JobContext& context, const plan::StepRange& steps, FrameState& state,
                  const FrameDestination& destination)
{
    for (int i = 0; i < std::ssize(steps.list); ++i) {
        if (needsUnfilteredFrame(steps.list, i)) {
            plan::StepRange supplied = steps;
            co_await keepUnfilteredFrames(context, supplied, state, destination.isOnlyFrame);
            co_await executeFrame(context, supplied, state, destination);
            co_return;
        }
    }
    if (const std::optional<int> number = firstOutputToKeep(steps)) {
        co_await executeKeepingOutputOf(*number, context, steps, state, destination);
        co_return;
    }
    const auto splitStep = std::ranges::find_if(steps.list, [](const Step& step) {
        return ops::runsOutOfProcess(step) || (step.enabled && ops::operationOf(step).followUp);
    });
    if (splitStep == steps.list.end()) {
        co_await executeInProcess(context, steps, state, destination);
        co_return;
    }

    if (ops::runsOutOfProcess(*splitStep)) {
        co_await executeWithSandboxStep(context, steps, splitStep, state, destination);
        co_return;
    }

    // Keep the image on the device, as a one-slice volume, while the host computes the step's follow-up.
    const plan::StepRange head{
        {steps.list.begin(), std::next(splitStep)}, steps.first, plan::StepRange::FollowUps::Omitted};
    std::shared_ptr<Volume> kept;
    co_await executeAndKeep(context, head, state, destination, kept);

    plan::StepRange tail{{splitStep, steps.list.end()}, steps.first + static_cast<int>(splitStep - steps.list.begin())};
    tail.list.front() = ops::operationOf(*splitStep).followUp(splitStep->settings, state.result.detections);
    const std::optional<Homography> motion = std::exchange(state.result.detections.motion, std::nullopt);
    state.result.motion = {conjugated(motion.value_or(identityHomography), state.result.mapping), motion.has_value()};
    if (!motion)
        state.result.warning =
            fmt::format("{} could not register frame {} of \"{}\", and left it unchanged.", splitStep->operation->name,
                        state.result.frame.index, state.result.frame.source);
    co_await executeRest(context, tail, state, destination, kept);
}

} // namespace ocellus::runtime
