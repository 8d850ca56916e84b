#include "ui/workspace/survey.h"

#include "engine/run/job.h"
#include "engine/run/measuring.h"
#include "ui/workspace/qt_support.h"

namespace ocellus {

void Tally::count(const Findings& findings)
{
    findings.forEachList(
        [this]<typename Finding>(const std::vector<Finding>& list) { found[layerOf<Finding>] += list.size(); });
}

Survey::Survey(Workspace& workspace, SourceRunner::Send send) : workspace_(workspace), runner_(std::move(send))
{
    connect(&workspace, &Workspace::pipelineChanged, this, &Survey::forget);
    connect(&workspace, &Workspace::protocolChanged, this, &Survey::forget);
    connect(&workspace, &Workspace::sourceReloaded, this, &Survey::forgetSource);
    connect(&workspace, &Workspace::sourcesChanged, this, [this] {
        const std::vector<Source>& sources = workspace_.sources();
        const bool onlyGrew = std::ranges::mismatch(known_, sources, {}, {}, &Source::entry).in1 == known_.end();
        known_.resize(sources.size());
        std::ranges::transform(sources, known_.begin(), &Source::entry);
        if (!onlyGrew)
            forget();
    });
}

void Survey::start()
{
    forget();
    done_ = total_ = 0;
    for (const Source& source : workspace_.sources()) {
        waiting_.push_back(source.id());
        total_ += source.frameCountInExports();
    }
    runNext();
}

void Survey::cancel()
{
    if (!isRunning())
        return;
    std::exchange(stop_, {}).request_stop();
    const int interrupted = std::exchange(waiting_, {}).front();
    tallies_.erase(interrupted);
    Q_EMIT tallied(interrupted);
    Q_EMIT progressed(0, 0);
}

void Survey::forget()
{
    cancel();
    if (!std::exchange(tallies_, {}).empty())
        Q_EMIT forgot();
}

void Survey::forgetSource(int row)
{
    const int id = workspace_.sources().at(row).id();
    tallies_.erase(id);
    Q_EMIT tallied(id);
    if (isRunning() && waiting_.front() == id) {
        std::exchange(stop_, {}).request_stop();
        runNext();
    }
}

const Tally* Survey::tallyOf(int sourceId) const
{
    const auto found = tallies_.find(sourceId);
    return found == tallies_.end() ? nullptr : &found->second;
}

void Survey::note(int sourceId, const Findings& findings)
{
    Tally& tally = tallies_[sourceId] = {.frames = 1, .isComplete = true};
    tally.count(findings);
    Q_EMIT tallied(sourceId);
}

void Survey::runNext()
{
    Q_EMIT progressed(isRunning() ? done_ : 0, isRunning() ? total_ : 0);
    if (isRunning())
        run(workspace_.sources().at(workspace_.rowOf(waiting_.front())));
}

void Survey::record(int sourceId, const Tally& tally)
{
    tallies_[sourceId] = tally;
    Q_EMIT tallied(sourceId);
    if (!tally.isComplete) {
        Q_EMIT progressed(std::min(done_ + tally.frames, total_), total_);
        return;
    }
    done_ += workspace_.sources().at(workspace_.rowOf(sourceId)).frameCountInExports();
    waiting_.pop_front();
    runNext();
}

void Survey::run(const Source& source)
{
    // The job's callbacks come one at a time, so they can share it.
    const auto tally = std::make_shared<Tally>();
    Job job{.pipeline = workspace_.pipeline(),
            .stop = stop_.get_token(),
            .framing = framingOf(workspace_.pipeline(), workspace_.protocol())};
    const auto report = [this, tally, id = source.id(), stop = job.stop] {
        postTo(this, [this, id, stop, copy = *tally] {
            if (!stop.stop_requested())
                record(id, copy);
        });
    };
    job.onFrame = [tally, measurer = measurerFor(job.pipeline, workspace_.protocol())](const FrameResult& result) {
        tally->count(measurer.measureAlone(result).findings);
    };
    job.onSkipped = [tally](int /*index*/, const Error& cause) {
        if (tally->skipped++ == 0)
            tally->problem = cause.what();
    };
    job.onHeadway = [tally, report](const Headway& headway) {
        if (headway.unit != Headway::Unit::Tiles)
            tally->frames = std::max(tally->frames, headway.done);
        report();
    };
    job.onEnd = [tally, report](const JobEnd& end) {
        tally->isComplete = true;
        tally->hasFailed = end.error || end.cancelled || tally->skipped == tally->frames;
        if (end.error)
            tally->problem = end.error->what();
        if (end.cancelled)
            tally->problem = tr("The device was changed before this source was done.");
        report();
    };
    runner_.run(std::move(job), source);
}

} // namespace ocellus
