#include "engine/run/journey.h"

#include "engine/ops/user/kernel.h"
#include "engine/run/own_kernels.h"
#include "engine/run/stream.h"
#include "engine/run/study.h"
#include "engine/run/tiled_run.h"

namespace ocellus {
namespace {

VolumeWork workOf(const Leg& leg, const VolumeFormat& input)
{
    const Step& step = leg.steps.list.front();
    return operationOf(step).acrossSlices(step.settings, input);
}

/// Follows the first frame's format along the route, with no work on the device.
MemoryEstimate estimate(Errand& errand, const Route& route, const Cargo& first)
{
    const Job& job = errand.job();
    VolumeFormat format{first.format(), job.frames.size(), first.result.frame.pixelSize};
    MemoryEstimate estimate{.cap = errand.workshop.budget.cap()};
    const auto pass = [&](const Steps& steps) {
        const Plan plan = errand.workshop.planner.plan(steps, format.slice, true);
        const MemoryNeed need = plan.need(false);
        std::size_t inChildren = 0;
        for (const Step& step : steps.list)
            inChildren += runsApart(step) ? needApart(step, plan.output.shape).total : 0;
        estimate.frame = std::max(estimate.frame, need.total + inChildren);
        estimate.needsTiles |=
            need.total > estimate.cap || need.largest > errand.workshop.device.info().largestAllocation;
        format.slice = plan.output;
    };
    for (const Leg& leg : route.legs) {
        if (leg.kind == Leg::Kind::EachFrame)
            pass(leg.steps);
        else
            format = workOf(leg, format).output;
        estimate.volumes += format.asRows().bytes();
    }
    pass(route.last);
    if (route.endsAsVolume && route.legs.empty())
        estimate.volumes = format.asRows().bytes();
    return estimate;
}

/// What is known of a flattened volume: all its slices' findings if their places still hold, and else only its pixels.
FrameResult flattened(const Volume& volume, const VolumeWork& work, int index)
{
    FrameResult flat{.frame = volume.slices().front().frame};
    flat.frame.index = index;
    const auto warns = [](const FrameResult& slice) { return !slice.warning.empty(); };
    if (const auto count = std::ranges::count_if(volume.slices(), warns); count > 0)
        flat.warning = std::ranges::find_if(volume.slices(), warns)->warning +
                       (count > 1 ? fmt::format(" The same goes for {} more.", count - 1) : "");
    if (work.keepsPlaces) {
        flat.mapping = volume.slices().front().mapping;
        flat.isPart = volume.slices().front().isPart;
        for (const FrameResult& slice : volume.slices())
            flat.findings.append(slice.findings);
    } else {
        flat.frame.image = Image::withoutPixels({work.output.slice.shape, flat.frame.image.type()});
        if (volume.slices().front().findings != Findings{})
            throw Error(
                Fault::Usage,
                "the findings of the slices have no place in a view from the side. Put the detector after this step.");
    }
    flat.frame.pixelSize = work.output.pixelSize;
    if (flat.frame.pixelSize)
        flat.frame.pixelSize = flat.frame.pixelSize->scaledBy(1 / flat.mapping.scale);
    return flat;
}

/// Replaces the volume with what the leg's step makes of it.
Routine crossSlices(Errand& errand, const Leg& leg, std::shared_ptr<Volume>& volume)
{
    const VolumeWork work = workOf(leg, volume->format());
    const std::shared_ptr<Volume> output = Volume::make(errand.workshop, work.output, 0, Volume::Overflow::ToHost);
    TiledRun run{
        {volume->format().asRows(), work.footprint, work.record}, errand.job().frames.begin, leg.steps.first, true};
    run.input = [&volume] { return volume->rows(); };
    run.output = [&] {
        // A flat picture's one row of samples is laid out afresh.
        Surface rows = output->rows();
        rows.format.shape = {work.outputRows.width, work.outputRows.height};
        if (work.outputRows.height != work.output.depth)
            rows.bands.front().bottom = work.outputRows.height;
        return rows;
    };
    const Step& step = leg.steps.list.front();
    try {
        if (operationOf(step).flattens) {
            output->add(flattened(*volume, work, errand.job().frames.begin));
        } else {
            for (const FrameResult& slice : volume->slices())
                output->add(slice);
        }
        co_await runInTiles(errand, run);
    } catch (const Error& error) {
        throw error.inStep(leg.steps.first, step.operation->name);
    }
    output->complete();
    volume = output;
}

class Journey {
public:
    Journey(Errand& errand, PipelineResolver& resolver)
        : errand_(errand), job_(errand.job()), resolver_(resolver), route_(resolver.pipeline()),
          keeps_(job_.reuse != Reuse::Nothing)
    {
    }

    Routine run()
    {
        for (std::size_t i = keeps_ ? takeOverFromMemo() : 0; i < route_.legs.size(); ++i) {
            const Leg& leg = route_.legs[i];
            if (leg.kind == Leg::Kind::EachFrame) {
                co_await stream(leg.steps, Volume::Overflow::ToHost, false);
            } else {
                co_await crossSlices(errand_, leg, volume_);
                remember(leg, volume_);
            }
            if (!volume_)
                co_return; // Every frame was skipped.
        }

        // A volume that only goes to a file is streamed there, so what the device cannot hold need not be kept.
        const bool changesSlices = !volume_ || std::ranges::any_of(route_.last.list, &Step::enabled);
        std::optional<Volume::Overflow> gathers;
        if (route_.endsAsVolume && keeps_ && changesSlices)
            gathers = Volume::Overflow::ToHost;
        else if (route_.endsAsVolume && !volume_)
            gathers = Volume::Overflow::Dropped;
        co_await stream(route_.last, gathers, true);
    }

private:
    /// Forgets what is of no use to this job, and returns how many legs are done already.
    std::size_t takeOverFromMemo()
    {
        Memo& memo = errand_.workshop.memo;
        if (memo.source != job_.source || memo.frames != job_.frames || memo.framing != job_.framing)
            memo = {job_.source, job_.frames, job_.framing};
        const auto outdated =
            std::ranges::mismatch(memo.volumes, route_.legs, [this](const Memo::Gathered& known, const Leg& leg) {
                return job_.reuse == Reuse::Steps && known.leg == leg && known.volume->isComplete();
            }).in1;
        memo.volumes.erase(outdated, memo.volumes.end());
        if (!memo.volumes.empty())
            volume_ = memo.volumes.back().volume;
        return memo.volumes.size();
    }

    void remember(const Leg& leg, const std::shared_ptr<Volume>& volume)
    {
        if (keeps_)
            errand_.workshop.memo.volumes.push_back({leg, volume});
    }

    Routine stream(const Steps& steps, std::optional<Volume::Overflow> gathers, bool delivers)
    {
        Stream::Course course{steps, volume_, gathers, delivers};
        course.onVolume = [&](const std::shared_ptr<Volume>& volume) {
            remember({Leg::Kind::EachFrame, steps}, volume);
        };
        if (!volume_ && job_.onEstimate) {
            course.onFirstFrame = [this](const Cargo& first) {
                errand_.deliver([memory = estimate(errand_, Route(resolver_.pipeline()), first)](const Job& job) {
                    job.onEstimate(memory);
                });
            };
        }
        Stream frames(errand_, std::move(course), resolver_);
        co_await frames.run();
        volume_ = frames.volume();
    }

    Errand& errand_;
    const Job& job_;
    PipelineResolver& resolver_;
    Route route_;
    bool keeps_;
    std::shared_ptr<Volume> volume_; ///< What the legs so far have made
};

} // namespace

Routine travel(Errand& errand)
{
    Pipeline pipeline = errand.job().pipeline;
    if (!filesNamedBy(pipeline).empty()) {
        std::future<Pipeline> loading =
            errand.runOn(errand.workshop.decoders, [&files = errand.workshop.files](const Job& job) {
                return files.withFilesRead(job.pipeline);
            });
        pipeline = co_await loading;
    }
    co_await loadKernels(errand, pipeline);
    PipelineResolver resolver(errand, std::move(pipeline));
    co_await resolver.start();
    Journey journey(errand, resolver);
    co_await journey.run();
}

} // namespace ocellus
