#include "engine/runtime/pipeline_runner.h"

#include "engine/opencl/recorder.h"
#include "engine/ops/user/kernel.h"
#include "engine/runtime/frame_streamer.h"
#include "engine/runtime/pipeline_resolver.h"
#include "engine/runtime/stitching.h"
#include "engine/runtime/tiled_run.h"
#include "engine/runtime/user_kernels.h"

namespace ocellus::runtime {
namespace {

ops::VolumePass workOf(const plan::Phase& phase, const Pipeline& resolved, const ops::VolumeFormat& input)
{
    const Step& given = phase.steps.list.front();
    const ops::Operation& operation = ops::operationOf(given);
    Settings settings = resolved[phase.steps.first].settings;
    settings.scene.wasRunOnSlices = operation.record && !operation.needsOnlyVolumePass(given.settings);
    try {
        return operation.acrossSlices(settings, input);
    } catch (const Error& error) {
        throw error.inStep(phase.steps.first, operation.info.name);
    }
}

/// Estimates memory by propagating the first frame's format through the phases, without running anything.
plan::MemoryEstimate estimate(JobContext& context, const Pipeline& resolved, const FrameState& first)
{
    const plan::ExecutionPlan executionPlan(resolved);
    const Job& job = context.job();
    ops::VolumeFormat format{first.format(), job.frames.size(), first.result.frame.pixelSize};
    plan::MemoryEstimate estimate{.cap = context.resources.budget.cap()};
    const auto pass = [&](const plan::StepRange& steps) {
        const plan::FramePlan plan = context.resources.planner.plan(steps, format.slice, true);
        const opencl::MemoryNeed need = plan.need(false);
        std::size_t inChildren = 0;
        for (const Step& step : steps.list)
            inChildren += ops::runsOutOfProcess(step) ? sandboxMemoryNeed(step, plan.output.shape).total : 0;
        estimate.frame = std::max(estimate.frame, need.total + inChildren);
        estimate.needsTiles |=
            need.total > estimate.cap || need.largest > context.resources.device.info().maxAllocation;
        format.slice = plan.output;
    };
    for (const plan::Phase& phase : executionPlan.phases) {
        if (phase.kind == plan::Phase::Kind::EachFrame)
            pass(phase.steps);
        else if (phase.steps.list.front().operation->volumeSchema)
            continue;
        else
            format = workOf(phase, resolved, format).output;
        estimate.volumes += format.asRows().bytes();
    }
    pass(executionPlan.last);
    if (executionPlan.endsAsVolume && executionPlan.phases.empty())
        estimate.volumes = format.asRows().bytes();
    return estimate;
}

/// The result of a projection. It keeps the slices' detections if their coordinates remain valid.
FrameResult projectionResult(const Volume& volume, const ops::VolumePass& work, int index)
{
    FrameResult flat{.frame = volume.slices().front().frame};
    flat.frame.index = index;
    const auto warns = [](const FrameResult& slice) { return !slice.warning.empty(); };
    if (const auto count = std::ranges::count_if(volume.slices(), warns); count > 0)
        flat.warning = std::ranges::find_if(volume.slices(), warns)->warning +
                       (count > 1 ? fmt::format(" The same applies to {} more.", count - 1) : "");
    if (work.keepsCoordinates) {
        flat.mapping = volume.slices().front().mapping;
        flat.isCropped = volume.slices().front().isCropped;
        for (const FrameResult& slice : volume.slices())
            flat.detections.append(slice.detections);
        if (!flat.detections.volumetric().empty())
            throw Error(ErrorKind::Usage,
                        "detections in a volume cannot be shown in its projection. Put the detector after this step.");
    } else {
        flat.frame.image = Image::withoutPixels({work.output.slice.shape, flat.frame.image.type()});
        if (!volume.slices().front().detections.tables.empty())
            throw Error(
                ErrorKind::Usage,
                "the detections of the slices cannot be shown in a side projection. Put the detector after this step.");
    }
    flat.frame.pixelSize = work.output.pixelSize;
    if (flat.frame.pixelSize)
        flat.frame.pixelSize = flat.frame.pixelSize->scaledBy(1 / flat.mapping.scale);
    return flat;
}

/// Applies the phase's step to the volume, and replaces the volume with the result.
Task runAcrossSlices(JobContext& context, const plan::Phase& phase, PipelineResolver& resolver,
                     std::shared_ptr<Volume>& volume)
{
    const FrameResult first = volume->slices().front();
    if (resolver.dependsOn(first.frame))
        co_await resolver.resolveFor(first.frame, {});
    const ops::VolumePass work = workOf(phase, resolver.pipeline(), volume->format());
    const std::shared_ptr<Volume> output = Volume::make(context.resources, work.output, 0, Volume::Overflow::ToHost);
    TiledRun run{
        {volume->format().asRows(), work.footprint, work.record}, context.job().frames.begin, phase.steps.first, true};
    run.input = [&volume] { return volume->rows(); };
    run.output = [&] {
        // A volume stores each slice as one row, so reshape a projection to the rows that the step writes.
        Surface rows = output->rows();
        rows.format.shape = {work.outputRows.width, work.outputRows.height};
        if (work.outputRows.height != work.output.depth)
            rows.bands.front().bottom = work.outputRows.height;
        return rows;
    };
    const Step& step = phase.steps.list.front();
    try {
        const std::optional<FrameResult> flat =
            step.operation->isProjection ? std::optional(projectionResult(*volume, work, context.job().frames.begin))
                                         : std::nullopt;
        co_await runInTiles(context, run);
        Detections chosen{.automatic = work.automatic};
        chosen.append(run.detections);
        chosen.setStep(phase.steps.first);
        for (FrameResult slice : flat ? std::span(&*flat, 1) : std::span(volume->slices())) {
            slice.detections.append(chosen);
            output->add(slice);
        }
    } catch (const Error& error) {
        throw error.inStep(phase.steps.first, step.operation->name);
    }
    output->complete();
    volume = output;
}

/// Runs a detector in three dimensions, and replaces the volume with one that shares its voxels and has the detections.
Task searchVolume(JobContext& context, const Step& step, int stepIndex, std::shared_ptr<Volume>& volume,
                  const std::shared_ptr<Volume>& unfiltered)
{
    const auto pixelRowsOf = [](const Volume& any) {
        Surface rows = any.rows();
        rows.format = any.format().asPixelRows();
        return rows;
    };
    const ops::VolumePass work = ops::operationOf(step).acrossSlices(step.settings, volume->format());
    const auto record = [&](opencl::Recorder& recorder, const opencl::DeviceImage& rows) {
        if (unfiltered)
            recorder.setFurtherInputFormat(unfiltered->format().asPixelRows());
        return work.record(recorder, rows);
    };
    TiledRun run{{volume->format().asPixelRows(), work.footprint, record}, context.job().frames.begin, stepIndex, true};
    run.input = [&] { return pixelRowsOf(*volume); };
    run.further = [&] { return pixelRowsOf(*unfiltered); };
    co_await runInTiles(context, run);

    std::vector<FrameResult> slices = volume->slices();
    for (int z = 0; z < std::ssize(slices); ++z) {
        Detections own = z == 0 ? run.detections
                                : Detections{.tables = {run.detections.tables.front().selected({})},
                                             .automatic = run.detections.automatic};
        own.setStep(stepIndex);
        slices[z].detections.append(std::move(own).mapped(slices[z].mapping));
        slices[z].slice = z;
    }
    volume = Volume::withSlices(volume, std::move(slices));
}

class PipelineRunner {
public:
    PipelineRunner(JobContext& context, PipelineResolver& resolver)
        : context_(context), job_(context.job()), resolver_(resolver), executionPlan_(resolver.pipeline()),
          usesCache_(job_.reuse != Reuse::Nothing)
    {
    }

    Task run()
    {
        for (std::size_t i = usesCache_ ? reuseCachedPhases() : 0; i < executionPlan_.phases.size(); ++i) {
            const plan::Phase& phase = executionPlan_.phases[i];
            if (phase.kind == plan::Phase::Kind::EachFrame) {
                co_await stream(phase.steps, Volume::Overflow::ToHost, false);
            } else if (phase.steps.list.front().operation->volumeSchema) {
                co_await detect(phase.steps.first);
                cacheVolume(phase, volume_);
            } else {
                co_await runAcrossSlices(context_, phase, resolver_, volume_);
                cacheVolume(phase, volume_);
            }
            if (!volume_)
                co_return; // Every frame was skipped.
        }

        // A volume that is only written to a file is streamed, so slices that do not fit the device can be dropped.
        const bool changesSlices = !volume_ || std::ranges::any_of(executionPlan_.last.list, &Step::enabled);
        if (!changesSlices && !job_.onFrame && !job_.onProgress && !job_.onSpans)
            co_return;
        std::optional<Volume::Overflow> volumeOverflow;
        if (executionPlan_.endsAsVolume && usesCache_ && changesSlices)
            volumeOverflow = Volume::Overflow::ToHost;
        else if (executionPlan_.endsAsVolume && !volume_)
            volumeOverflow = Volume::Overflow::Dropped;
        co_await stream(executionPlan_.last, volumeOverflow, true);
    }

private:
    Task detect(int stepIndex)
    {
        const FrameResult first = volume_->slices().front();
        co_await resolver_.resolveFor(first.frame, {});
        const Step step = resolver_.pipeline()[stepIndex];
        const Pipeline before(job_.pipeline.begin(), job_.pipeline.begin() + stepIndex);
        std::shared_ptr<Volume> unfiltered;
        if (ops::operationOf(step).measuresFrame && ops::hasFilters(before)) {
            const plan::Phase phase{plan::Phase::Kind::EachFrame, {ops::withOnlyGeometry(before)}};
            co_await readAgain(phase, unfiltered);
        }
        try {
            co_await searchVolume(context_, step, stepIndex, volume_, unfiltered);
        } catch (const Error& error) {
            throw error.inStep(stepIndex, step.operation->name);
        }
    }

    /// Makes a second volume of the source's frames.
    Task readAgain(const plan::Phase& phase, std::shared_ptr<Volume>& volume)
    {
        std::optional<PreviewCache::CachedVolume>& cached = context_.resources.previewCache.unfiltered;
        if (job_.reuse == Reuse::Steps && cached && cached->phase == phase) {
            volume = cached->volume;
            co_return;
        }
        FrameStreamer frames(context_, {phase.steps, nullptr, Volume::Overflow::ToHost}, resolver_);
        co_await frames.run();
        volume = frames.volume();
        if (usesCache_)
            cached = {phase, volume};
    }

    /// Drops the cache entries that this job cannot use, and returns the number of phases already computed.
    std::size_t reuseCachedPhases()
    {
        PreviewCache& previewCache = context_.resources.previewCache;
        if (previewCache.source != job_.source || previewCache.frames != job_.frames ||
            previewCache.overrides != job_.overrides)
            previewCache = {job_.source, job_.frames, job_.overrides};
        const auto outdated =
            std::ranges::mismatch(previewCache.volumes, executionPlan_.phases,
                                  [this](const PreviewCache::CachedVolume& cached, const plan::Phase& phase) {
                                      const bool isInput = std::ranges::none_of(phase.steps.list, &Step::enabled);
                                      return (job_.reuse == Reuse::Steps || isInput) && cached.phase == phase &&
                                             cached.volume->isComplete();
                                  })
                .in1;
        previewCache.volumes.erase(outdated, previewCache.volumes.end());
        if (!previewCache.volumes.empty())
            volume_ = previewCache.volumes.back().volume;
        return previewCache.volumes.size();
    }

    void cacheVolume(const plan::Phase& phase, const std::shared_ptr<Volume>& volume)
    {
        if (usesCache_)
            context_.resources.previewCache.volumes.push_back({phase, volume});
    }

    Task stream(const plan::StepRange& steps, std::optional<Volume::Overflow> volumeOverflow, bool delivers)
    {
        FrameStreamer::Options options{steps, volume_, volumeOverflow, delivers};
        options.onVolume = [&](const std::shared_ptr<Volume>& volume) {
            cacheVolume({plan::Phase::Kind::EachFrame, steps}, volume);
        };
        if (!volume_ && job_.onEstimate) {
            options.onFirstFrame = [this](const FrameState& first) {
                context_.deliver([memory = estimate(context_, resolver_.pipeline(), first)](const Job& job) {
                    job.onEstimate(memory);
                });
            };
        }
        FrameStreamer frames(context_, std::move(options), resolver_);
        co_await frames.run();
        volume_ = frames.volume();
    }

    JobContext& context_;
    const Job& job_;
    PipelineResolver& resolver_;
    plan::ExecutionPlan executionPlan_;
    bool usesCache_;
    std::shared_ptr<Volume> volume_; ///< The output of the last completed phase
};

} // namespace

Task runPipeline(JobContext& context)
{
    Pipeline pipeline = context.job().pipeline;
    if (!filesNamedBy(pipeline).empty()) {
        std::future<Pipeline> loading =
            context.runOn(context.resources.decoders, [&files = context.resources.files](const Job& job) {
                return files.withFilesRead(job.pipeline);
            });
        pipeline = co_await loading;
    }
    co_await loadKernels(context, pipeline);
    if (const std::optional<int> stitching = ops::stepIndexOf("stitch", pipeline))
        co_await replaceTilesByMosaic(context, pipeline, *stitching);
    else if (context.job().reuse != Reuse::Nothing)
        context.resources.mosaic = {};
    PipelineResolver resolver(context, std::move(pipeline));
    co_await resolver.start();
    PipelineRunner runner(context, resolver);
    co_await runner.run();
}

} // namespace ocellus::runtime
