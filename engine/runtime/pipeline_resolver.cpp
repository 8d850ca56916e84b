#include "engine/runtime/pipeline_resolver.h"

#include "engine/ops/common/channels.h"
#include "engine/ops/match/reference_features.h"
#include "engine/runtime/frame_execution.h"

namespace ocellus::runtime {
namespace {

/// Runs the steps on `result.image`, updating `result` in place.
Task runOn(JobContext& context, plan::StepRange steps, FrameResult& result)
{
    FrameState state{std::move(result)};
    const FrameDestination destination{.wantsPixels = true, .onEnqueued = [] {}};
    co_await executeFrame(context, steps, state, destination);
    result = std::move(state.result);
}

/// Applies the steps that precede an `align` to the image.
Task applySteps(JobContext& context, const Pipeline& before, int frameIndex, Image& image)
{
    plan::StepRange steps{before};
    for (Step& step : steps.list)
        step.enabled = step.enabled && ops::operationOf(step).record;
    FrameResult result{{.image = image, .index = frameIndex}, image};
    co_await runOn(context, steps, result);
    image = result.image.clone();
}

Task findReferenceFeatures(JobContext& context, const Step& step, int stepIndex, LoadedImage& reference)
{
    auto prepare = [step, image = reference.image](const Job& /*job*/) {
        return ops::operationOf(step).preparation(step.settings, image);
    };
    std::future<ops::ReferencePreparation> preparing = context.runOn(context.resources.decoders, std::move(prepare));
    const ops::ReferencePreparation preparation = co_await preparing;
    const plan::StepRange describing{{preparation.step}, stepIndex};
    std::vector<Detections> found;
    for (const Image& view : preparation.views) {
        FrameResult result{{view}, view};
        co_await runOn(context, describing, result);
        found.push_back(std::move(result.detections));
    }
    reference.features = preparation.buildFeatures(found);
}

/// Clears the settings that the reference's features do not depend on, for use as a cache key.
Step withoutCounts(Step step)
{
    for (const Setting& setting : step.operation->settings) {
        if ((setting.kind == Setting::Kind::Int || setting.kind == Setting::Kind::Auto) &&
            setting.name != ops::channelSetting.name)
            step.settings.set(setting, {});
    }
    return step;
}

const LoadedImage* findCachedReference(const ExecutorResources& resources, const CachedReference& key)
{
    const auto found = std::ranges::find_if(resources.references, [&](const CachedReference& other) {
        return other.steps == key.steps && other.source == key.source && other.frame == key.frame;
    });
    return found == resources.references.end() ? nullptr : &found->image;
}

void cacheReference(ExecutorResources& resources, CachedReference references)
{
    constexpr std::size_t maxCached = 4;
    resources.references.push_front(std::move(references));
    resources.references.resize(std::min(resources.references.size(), maxCached));
}

const LoadedImage* givenImageOf(const Step& step)
{
    return std::get_if<LoadedImage>(&step.settings.valueOf(*step.operation->imageSetting()));
}

bool needsFirstFrameAsReference(const Step& step)
{
    return step.enabled && ops::operationOf(step).preparation && !givenImageOf(step);
}

Task prepareGivenReference(JobContext& context, Step& step, int stepIndex)
{
    const Setting& setting = *step.operation->imageSetting();
    if (!givenImageOf(step) && !ops::operationOf(step).followUp)
        throw Error(ErrorKind::Usage, "it needs a {}: an image of what to look for", setting.name);
    step.check();
    if (!givenImageOf(step))
        co_return;

    CachedReference reference{.steps = {withoutCounts(step)}, .image = *givenImageOf(step)};
    if (const LoadedImage* cached = findCachedReference(context.resources, reference)) {
        step.settings.set(setting, *cached);
        co_return;
    }
    co_await findReferenceFeatures(context, step, stepIndex, reference.image);
    step.settings.set(setting, reference.image);
    cacheReference(context.resources, std::move(reference));
}

} // namespace

Task PipelineResolver::start()
{
    for (int stepIndex = 0; stepIndex < std::ssize(given_); ++stepIndex) {
        if (!given_[stepIndex].enabled || !ops::operationOf(given_[stepIndex]).preparation)
            continue;
        try {
            co_await prepareGivenReference(context_, given_[stepIndex], stepIndex);
        } catch (const Error& error) {
            throw error.inStep(stepIndex, given_[stepIndex].operation->name);
        }
    }
    resolved_ = given_;
}

bool PipelineResolver::dependsOn(const Frame& frame) const
{
    return ops::hasPhysicalLengths(given_) || frame.pixelAspect() != 1 || !context_.job().overrides.regions.empty() ||
           (frame.image.shape().channels == 3 && !frame.isColour()) ||
           std::ranges::any_of(given_, [](const Step& step) {
               return needsFirstFrameAsReference(step) || ops::labelSettingOf(step) ||
                      (step.enabled && (ops::operationOf(step).adapt || ops::operationOf(step).usesOptics));
           });
}

Task PipelineResolver::resolveFor(const Frame& frame, ScaleOffset toFrame)
{
    const bool needsPixelSize = ops::hasPhysicalLengths(given_) || std::ranges::any_of(given_, [](const Step& step) {
                                    return step.enabled && ops::operationOf(step).usesOptics;
                                });
    const FrameKind key{frame.sequenceStart(), frame.image.type(),
                        frame.isColour(),      needsPixelSize ? frame.pixelSize : std::nullopt,
                        frame.pixelAspect(),   frame.image.shape().size()};
    if (resolvedFor_ == key) {
        co_await readLabels(frame);
        co_return;
    }
    resolvedFor_.reset();
    resolved_ = ops::withLengthsInPixels(given_, frame);
    ops::setSceneGeometry(resolved_, frame, context_.job().overrides.regions, toFrame);
    for (Step& step : resolved_)
        step.hasColourInput = frame.image.shape().channels != 3 || frame.isColour();
    for (int index = 0; index < std::ssize(resolved_); ++index) {
        try {
            co_await resolveStep(frame, index);
        } catch (const Error& error) {
            throw error.inStep(index, resolved_[index].operation->name);
        }
    }
    co_await readLabels(frame);
    resolvedFor_ = key;
}

Task PipelineResolver::readLabels(const Frame& frame)
{
    for (int index = 0; index < std::ssize(given_); ++index) {
        const Setting* setting = ops::labelSettingOf(given_[index]);
        const auto* file = setting ? std::get_if<FileName>(&given_[index].settings.valueOf(*setting)) : nullptr;
        if (!file)
            continue;
        auto read = [&files = context_.resources.files, pattern = file->path, frame,
                     isVolume = searchesVolume(given_, index)](const Job& /*job*/) {
            return files.readLabels(pattern, frame, isVolume);
        };
        std::future<LoadedImage> reading = context_.runOn(context_.resources.decoders, std::move(read));
        try {
            LoadedImage labels = co_await reading;
            resolved_[index].settings.set(*setting, std::move(labels));
        } catch (const Error& error) {
            throw error.withContext(setting->name).inStep(index, given_[index].operation->name);
        }
    }
}

Task PipelineResolver::readFirstFrame(const Frame& frame, Image& image)
{
    if (frame.origin.position == 0 && !frame.image.empty()) {
        image = frame.image.as(deviceTypeOf(frame.image.type()));
        co_return;
    }
    // Cached, since every preview of a later frame would read it again.
    CachedReference first{.source = context_.job().source, .frame = frame.sequenceStart()};
    if (const LoadedImage* cached = findCachedReference(context_.resources, first)) {
        image = cached->image;
        co_return;
    }
    std::future<Frame> reading = context_.runOn(context_.resources.decoders, [index = first.frame](const Job& job) {
        Frame read = job.source->read(index, allocateOnHeap);
        read.image = read.image.as(deviceTypeOf(read.image.type()));
        return read;
    });
    const Frame decoded = co_await reading;
    image = first.image.image = decoded.image;
    cacheReference(context_.resources, std::move(first));
}

Task PipelineResolver::resolveStep(const Frame& frame, int index)
{
    Step& step = resolved_[index];
    const ops::Operation& operation = ops::operationOf(step);
    const Pipeline before(resolved_.begin(), resolved_.begin() + index);
    if (step.enabled && operation.adapt) {
        ops::Upstream upstream{.sourceType = deviceTypeOf(frame.image.type())};
        if (operation.readsFirstFrame && upstream.sourceType == SampleType::Float32)
            co_await readFirstFrame(frame, upstream.firstFrame);
        auto adapt = [step, before, upstream](const Job& /*job*/) {
            Settings settings = step.settings;
            ops::operationOf(step).adapt(settings, {before, upstream.sourceType, upstream.firstFrame});
            return settings;
        };
        // Use a worker only if `adapt` reads a frame's pixels; otherwise it is quick.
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
    CachedReference reference{.steps = before, .source = context_.job().source, .frame = frame.sequenceStart()};
    reference.steps.push_back(withoutCounts(step));
    if (const LoadedImage* cached = findCachedReference(context_.resources, reference)) {
        step.settings.set(setting, *cached);
        co_return;
    }
    co_await readFirstFrame(frame, reference.image.image);
    co_await applySteps(context_, before, reference.frame, reference.image.image);
    co_await findReferenceFeatures(context_, step, index, reference.image);
    step.settings.set(setting, reference.image);
    cacheReference(context_.resources, std::move(reference));
}

} // namespace ocellus::runtime
