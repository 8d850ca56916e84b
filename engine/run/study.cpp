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

/// The source's first frame, as the steps before this one leave it.
Routine takeFirstFrame(Errand& errand, const Pipeline& before, Image& picture)
{
    Steps steps{before};
    for (Step& step : steps.list)
        step.enabled = step.enabled && operationOf(step).record;
    std::future<Frame> reading =
        errand.runOn(errand.workshop.decoders, [](const Job& job) { return job.source->read(0, allocateOnHeap); });
    FrameResult first;
    first.frame = co_await reading;
    first.picture = first.frame.image;
    co_await runOn(errand, steps, first);
    picture = first.picture.clone();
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

/// What the landmarks depend on: the step but for its numbers, and for a first frame also the steps before it.
Studied keyOf(const Job& job, const Pipeline& pipeline, int place, bool hasPicture)
{
    Studied key{.steps = {pipeline[place]}};
    for (const Setting& setting : pipeline[place].operation->settings) {
        if (setting.kind == Setting::Kind::Integer)
            key.steps.front().settings.set(setting, {});
    }
    if (!hasPicture) {
        key.steps.insert(key.steps.end(), pipeline.begin(), pipeline.begin() + place);
        key.source = job.source;
    }
    return key;
}

Routine studyReference(Errand& errand, Pipeline& pipeline, int place)
{
    Step& step = pipeline[place];
    const Setting& setting = *step.operation->pictureSetting();
    const auto* given = std::get_if<LoadedPicture>(&step.settings.valueOf(setting));
    if (!given && !operationOf(step).sequel)
        throw Error(Fault::Usage, "it needs a {}: a picture of what to look for", setting.name);
    step.check();

    std::deque<Studied>& known = errand.workshop.studied;
    Studied study = keyOf(errand.job(), pipeline, place, given != nullptr);
    const auto found = std::ranges::find_if(
        known, [&](const Studied& other) { return other.steps == study.steps && other.source == study.source; });
    if (found != known.end()) {
        step.settings.set(setting, found->picture);
        co_return;
    }

    const Pipeline before(pipeline.begin(), pipeline.begin() + place);
    if (given)
        study.picture = *given;
    else
        co_await takeFirstFrame(errand, before, study.picture.image);
    co_await findLandmarks(errand, step, place, study.picture);
    step.settings.set(setting, study.picture);
    constexpr std::size_t mostKnown = 4;
    known.push_front(std::move(study));
    known.resize(std::min(known.size(), mostKnown));
}

} // namespace

Routine studyReferences(Errand& errand, Pipeline& pipeline)
{
    for (int place = 0; place < std::ssize(pipeline); ++place) {
        if (!pipeline[place].enabled || !operationOf(pipeline[place]).study)
            continue;
        try {
            co_await studyReference(errand, pipeline, place);
        } catch (const Error& error) {
            throw error.inStep(place, pipeline[place].operation->name);
        }
    }
}

} // namespace ocellus
