#include "engine/run/pipeline_resolver.h"

#include "engine/ops/match/reference_features.h"
#include "engine/run/frame_execution.h"

namespace ocellus {
namespace {

/// Leaves the result in `result`, whose picture is the input.
Task runOn(JobContext& context, Steps steps, FrameResult& result)
{
    FrameState state{std::move(result)};
    const Destination destination{.wantsPixels = true, .onEnqueued = [] {}};
    co_await executeFrame(context, steps, state, destination);
    result = std::move(state.result);
}

/// What the steps before an `align` make of a frame.
Task applySteps(JobContext& context, const Pipeline& before, int frameIndex, Image& image)
{
    Steps steps{before};
    for (Step& step : steps.list)
        step.enabled = step.enabled && operationOf(step).record;
    FrameResult result{{.image = image, .index = frameIndex}, image};
    co_await runOn(context, steps, result);
    image = result.image.clone();
}

Task findReferenceFeatures(JobContext& context, const Step& step, int position, LoadedImage& picture)
{
    auto prepare = [step, image = picture.image](const Job& /*job*/) {
        return operationOf(step).preparation(step.settings, image);
    };
    std::future<ReferencePreparation> preparing = context.runOn(context.resources.decoders, std::move(prepare));
    const ReferencePreparation preparation = co_await preparing;
    const Steps describing{{preparation.step}, position};
    std::vector<Detections> found;
    for (const Image& view : preparation.views) {
        FrameResult result{{view}, view};
        co_await runOn(context, describing, result);
        found.push_back(std::move(result.detections));
    }
    picture.features = preparation.buildFeatures(found);
    constexpr std::size_t minMarks = 6;
    if (picture.features->points.size() < minMarks)
        throw Error(ErrorKind::Usage, "the reference{} has too little detail to look for",
                    picture.path.empty() ? "" : " \"" + picture.path + "\"");
}

/// The step without the settings that its reference's features do not depend on.
Step withoutCounts(Step step)
{
    for (const Setting& setting : step.operation->settings) {
        if (setting.kind == Setting::Kind::IntParameter || setting.kind == Setting::Kind::AutoParameter)
            step.settings.set(setting, {});
    }
    return step;
}

const LoadedImage* findKnown(const ExecutorResources& resources, const CachedReference& key)
{
    const auto found = std::ranges::find_if(resources.references, [&](const CachedReference& other) {
        return other.steps == key.steps && other.source == key.source && other.frame == key.frame;
    });
    return found == resources.references.end() ? nullptr : &found->image;
}

void keepKnown(ExecutorResources& resources, CachedReference references)
{
    constexpr std::size_t maxKnown = 4;
    resources.references.push_front(std::move(references));
    resources.references.resize(std::min(resources.references.size(), maxKnown));
}

const LoadedImage* givenImageOf(const Step& step)
{
    return std::get_if<LoadedImage>(&step.settings.valueOf(*step.operation->imageSetting()));
}

bool needsFirstFrameAsReference(const Step& step)
{
    return step.enabled && operationOf(step).preparation && !givenImageOf(step);
}

Task prepareGivenReference(JobContext& context, Step& step, int position)
{
    const Setting& setting = *step.operation->imageSetting();
    if (!givenImageOf(step) && !operationOf(step).followUp)
        throw Error(ErrorKind::Usage, "it needs a {}: a picture of what to look for", setting.name);
    step.check();
    if (!givenImageOf(step))
        co_return;

    CachedReference preparation{.steps = {withoutCounts(step)}, .image = *givenImageOf(step)};
    if (const LoadedImage* known = findKnown(context.resources, preparation)) {
        step.settings.set(setting, *known);
        co_return;
    }
    co_await findReferenceFeatures(context, step, position, preparation.image);
    step.settings.set(setting, preparation.image);
    keepKnown(context.resources, std::move(preparation));
}

} // namespace

Task PipelineResolver::start()
{
    for (int position = 0; position < std::ssize(given_); ++position) {
        if (!given_[position].enabled || !operationOf(given_[position]).preparation)
            continue;
        try {
            co_await prepareGivenReference(context_, given_[position], position);
        } catch (const Error& error) {
            throw error.inStep(position, given_[position].operation->name);
        }
    }
    resolved_ = given_;
}

bool PipelineResolver::dependsOnFrames() const
{
    return std::ranges::any_of(given_, [](const Step& step) {
        return needsFirstFrameAsReference(step) || (step.enabled && operationOf(step).adapt);
    });
}

Task PipelineResolver::resolveFor(const Frame& frame)
{
    const std::pair key(frame.sequenceStart(), frame.image.type());
    if (resolvedFor_ == key)
        co_return;
    resolvedFor_.reset();
    resolved_ = given_;
    for (int index = 0; index < std::ssize(resolved_); ++index) {
        try {
            co_await resolveStep(frame, index);
        } catch (const Error& error) {
            throw error.inStep(index, resolved_[index].operation->name);
        }
    }
    resolvedFor_ = key;
}

Task PipelineResolver::readFirstFrame(const Frame& frame, Image& image)
{
    if (frame.origin.position == 0 && !frame.image.empty()) {
        image = frame.image;
        co_return;
    }
    // Kept, since each preview of a later frame would read it again.
    CachedReference first{.source = context_.job().source, .frame = frame.sequenceStart()};
    if (const LoadedImage* known = findKnown(context_.resources, first)) {
        image = known->image;
        co_return;
    }
    std::future<Frame> reading = context_.runOn(context_.resources.decoders, [index = first.frame](const Job& job) {
        return job.source->read(index, allocateOnHeap);
    });
    const Frame decoded = co_await reading;
    image = first.image.image = decoded.image;
    keepKnown(context_.resources, std::move(first));
}

Task PipelineResolver::resolveStep(const Frame& frame, int index)
{
    Step& step = resolved_[index];
    const Operation& operation = operationOf(step);
    const Pipeline before(resolved_.begin(), resolved_.begin() + index);
    if (step.enabled && operation.adapt) {
        Upstream upstream{.sourceType = frame.image.type()};
        if (operation.readsFirstFrame && upstream.sourceType == SampleType::Float32)
            co_await readFirstFrame(frame, upstream.firstFrame);
        auto adapt = [step, before, upstream](const Job& /*job*/) {
            Settings settings = step.settings;
            operationOf(step).adapt(settings, {before, upstream.sourceType, upstream.firstFrame});
            return settings;
        };
        // Only reading a frame's pixels is worth the wait for a worker.
        if (upstream.firstFrame.empty()) {
            step.settings = adapt(context_.job());
        } else {
            std::future<Settings> adapting = context_.runOn(context_.resources.decoders, std::move(adapt));
            step.settings = co_await adapting;
        }
    }
    if (!needsFirstFrameAsReference(step))
        co_return;

    const Setting& setting = *step.operation->imageSetting();
    CachedReference preparation{.steps = before, .source = context_.job().source, .frame = frame.sequenceStart()};
    preparation.steps.push_back(withoutCounts(step));
    if (const LoadedImage* known = findKnown(context_.resources, preparation)) {
        step.settings.set(setting, *known);
        co_return;
    }
    co_await readFirstFrame(frame, preparation.image.image);
    co_await applySteps(context_, before, preparation.frame, preparation.image.image);
    co_await findReferenceFeatures(context_, step, index, preparation.image);
    step.settings.set(setting, preparation.image);
    keepKnown(context_.resources, std::move(preparation));
}

} // namespace ocellus
