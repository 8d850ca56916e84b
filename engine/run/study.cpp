#include "engine/run/study.h"

#include "engine/ops/match/landmarks.h"
#include "engine/run/flight.h"

namespace ocellus {
namespace {

/// Leaves the result in `result`, whose picture is the input.
Routine runOn(Errand& errand, Steps steps, FrameResult& result)
{
    Cargo cargo{std::move(result)};
    const Destination destination{.wantsPixels = true, .onEnqueued = [] {}};
    co_await fly(errand, steps, cargo, destination);
    result = std::move(cargo.result);
}

/// What the steps before an `align` make of a frame.
Routine applySteps(Errand& errand, const Pipeline& before, int frameIndex, Image& image)
{
    Steps steps{before};
    for (Step& step : steps.list)
        step.enabled = step.enabled && operationOf(step).record;
    FrameResult result{{.image = image, .index = frameIndex}, image};
    co_await runOn(errand, steps, result);
    image = result.picture.clone();
}

Routine findLandmarks(Errand& errand, const Step& step, int place, LoadedPicture& picture)
{
    auto prepare = [step, image = picture.image](const Job& /*job*/) {
        return operationOf(step).study(step.settings, image);
    };
    std::future<Study> preparing = errand.runOn(errand.workshop.decoders, std::move(prepare));
    const Study study = co_await preparing;
    const Steps describing{{study.step}, place};
    std::vector<Findings> found;
    for (const Image& view : study.views) {
        FrameResult result{{view}, view};
        co_await runOn(errand, describing, result);
        found.push_back(std::move(result.findings));
    }
    picture.landmarks = study.conclude(found);
    constexpr std::size_t leastMarks = 6;
    if (picture.landmarks->marks.size() < leastMarks)
        throw Error(Fault::Usage, "the reference{} has too little detail to look for",
                    picture.path.empty() ? "" : " \"" + picture.path + "\"");
}

/// The step without the settings that its reference's features do not depend on.
Step withoutCounts(Step step)
{
    for (const Setting& setting : step.operation->settings) {
        if (setting.kind == Setting::Kind::Integer || setting.kind == Setting::Kind::Automatic)
            step.settings.set(setting, {});
    }
    return step;
}

const LoadedPicture* findKnown(const Workshop& workshop, const Studied& key)
{
    const auto found = std::ranges::find_if(workshop.studied, [&](const Studied& other) {
        return other.steps == key.steps && other.source == key.source && other.frame == key.frame;
    });
    return found == workshop.studied.end() ? nullptr : &found->picture;
}

void keepKnown(Workshop& workshop, Studied studied)
{
    constexpr std::size_t mostKnown = 4;
    workshop.studied.push_front(std::move(studied));
    workshop.studied.resize(std::min(workshop.studied.size(), mostKnown));
}

const LoadedPicture* givenPictureOf(const Step& step)
{
    return std::get_if<LoadedPicture>(&step.settings.valueOf(*step.operation->pictureSetting()));
}

bool needsFirstFrameAsReference(const Step& step)
{
    return step.enabled && operationOf(step).study && !givenPictureOf(step);
}

Routine studyGivenReference(Errand& errand, Step& step, int place)
{
    const Setting& setting = *step.operation->pictureSetting();
    if (!givenPictureOf(step) && !operationOf(step).sequel)
        throw Error(Fault::Usage, "it needs a {}: a picture of what to look for", setting.name);
    step.check();
    if (!givenPictureOf(step))
        co_return;

    Studied study{.steps = {withoutCounts(step)}, .picture = *givenPictureOf(step)};
    if (const LoadedPicture* known = findKnown(errand.workshop, study)) {
        step.settings.set(setting, *known);
        co_return;
    }
    co_await findLandmarks(errand, step, place, study.picture);
    step.settings.set(setting, study.picture);
    keepKnown(errand.workshop, std::move(study));
}

} // namespace

Routine PipelineResolver::start()
{
    for (int place = 0; place < std::ssize(given_); ++place) {
        if (!given_[place].enabled || !operationOf(given_[place]).study)
            continue;
        try {
            co_await studyGivenReference(errand_, given_[place], place);
        } catch (const Error& error) {
            throw error.inStep(place, given_[place].operation->name);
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

Routine PipelineResolver::resolveFor(const Frame& frame)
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

Routine PipelineResolver::readFirstFrame(const Frame& frame, Image& image)
{
    if (frame.origin.place == 0 && !frame.image.empty()) {
        image = frame.image;
        co_return;
    }
    // Kept, since each preview of a later frame would read it again.
    Studied first{.source = errand_.job().source, .frame = frame.sequenceStart()};
    if (const LoadedPicture* known = findKnown(errand_.workshop, first)) {
        image = known->image;
        co_return;
    }
    std::future<Frame> reading = errand_.runOn(errand_.workshop.decoders, [index = first.frame](const Job& job) {
        return job.source->read(index, allocateOnHeap);
    });
    const Frame decoded = co_await reading;
    image = first.picture.image = decoded.image;
    keepKnown(errand_.workshop, std::move(first));
}

Routine PipelineResolver::resolveStep(const Frame& frame, int index)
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
            step.settings = adapt(errand_.job());
        } else {
            std::future<Settings> adapting = errand_.runOn(errand_.workshop.decoders, std::move(adapt));
            step.settings = co_await adapting;
        }
    }
    if (!needsFirstFrameAsReference(step))
        co_return;

    const Setting& setting = *step.operation->pictureSetting();
    Studied study{.steps = before, .source = errand_.job().source, .frame = frame.sequenceStart()};
    study.steps.push_back(withoutCounts(step));
    if (const LoadedPicture* known = findKnown(errand_.workshop, study)) {
        step.settings.set(setting, *known);
        co_return;
    }
    co_await readFirstFrame(frame, study.picture.image);
    co_await applySteps(errand_, before, study.frame, study.picture.image);
    co_await findLandmarks(errand_, step, index, study.picture);
    step.settings.set(setting, study.picture);
    keepKnown(errand_.workshop, std::move(study));
}

} // namespace ocellus
