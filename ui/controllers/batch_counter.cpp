#include "ui/controllers/batch_counter.h"

#include "engine/batch/measurement_setup.h"
#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

void SourceCounts::count(const Detections& detections)
{
    detections.forEachList(
        [this]<typename Detection>(const std::vector<Detection>& list) { byLayer[layerOf<Detection>] += list.size(); });
}

BatchCounter::BatchCounter(model::Workspace& workspace, SourceRunner::Submit submit)
    : workspace_(workspace), runner_(std::move(submit))
{
    connect(&workspace, &model::Workspace::pipelineChanged, this, &BatchCounter::clear);
    connect(&workspace, &model::Workspace::measurementChanged, this, &BatchCounter::clear);
    connect(&workspace, &model::Workspace::sourceReloaded, this, &BatchCounter::invalidateSource);
    connect(&workspace, &model::Workspace::sourcesChanged, this, [this] {
        const std::vector<model::Source>& sources = workspace_.sources();
        const bool onlyGrew =
            std::ranges::mismatch(entries_, sources, {}, {}, &model::Source::entry).in1 == entries_.end();
        entries_.resize(sources.size());
        std::ranges::transform(sources, entries_.begin(), &model::Source::entry);
        if (!onlyGrew)
            clear();
    });
}

void BatchCounter::start()
{
    clear();
    done_ = total_ = 0;
    for (const model::Source& source : workspace_.sources()) {
        waiting_.push_back(source.id());
        total_ += source.frameCountInExports();
    }
    runNext();
}

void BatchCounter::cancel()
{
    if (!isRunning())
        return;
    std::exchange(stop_, {}).request_stop();
    const int interrupted = std::exchange(waiting_, {}).front();
    counts_.erase(interrupted);
    Q_EMIT countsChanged(interrupted);
    Q_EMIT progressChanged(0, 0);
}

void BatchCounter::clear()
{
    cancel();
    if (!std::exchange(counts_, {}).empty())
        Q_EMIT cleared();
}

void BatchCounter::invalidateSource(int row)
{
    const int id = workspace_.sources().at(row).id();
    counts_.erase(id);
    Q_EMIT countsChanged(id);
    if (isRunning() && waiting_.front() == id) {
        std::exchange(stop_, {}).request_stop();
        runNext();
    }
}

const SourceCounts* BatchCounter::countsOf(int sourceId) const
{
    const auto found = counts_.find(sourceId);
    return found == counts_.end() ? nullptr : &found->second;
}

void BatchCounter::setFromPreview(int sourceId, const Detections& detections)
{
    SourceCounts& counts = counts_[sourceId] = {.frames = 1, .isComplete = true};
    counts.count(detections);
    Q_EMIT countsChanged(sourceId);
}

void BatchCounter::runNext()
{
    Q_EMIT progressChanged(isRunning() ? done_ : 0, isRunning() ? total_ : 0);
    if (isRunning())
        run(workspace_.sources().at(workspace_.rowOf(waiting_.front())));
}

void BatchCounter::record(int sourceId, const SourceCounts& counts)
{
    counts_[sourceId] = counts;
    Q_EMIT countsChanged(sourceId);
    if (!counts.isComplete) {
        Q_EMIT progressChanged(std::min(done_ + counts.frames, total_), total_);
        return;
    }
    done_ += workspace_.sources().at(workspace_.rowOf(sourceId)).frameCountInExports();
    waiting_.pop_front();
    runNext();
}

void BatchCounter::run(const model::Source& source)
{
    // A job's callbacks never run concurrently, so they can share this without a lock.
    const auto counts = std::make_shared<SourceCounts>();
    runtime::Job job{.pipeline = workspace_.pipeline(),
                     .stop = stop_.get_token(),
                     .overrides = batch::inputOverridesOf(workspace_.pipeline(), workspace_.measurementSettings())};
    const auto report = [this, counts, id = source.id(), stop = job.stop] {
        model::postTo(this, [this, id, stop, copy = *counts] {
            if (!stop.stop_requested())
                record(id, copy);
        });
    };
    job.onFrame = [counts, measurer = batch::measurerFor(job.pipeline, workspace_.measurementSettings())](
                      const FrameResult& result) { counts->count(measurer.measureWithoutTracking(result).detections); };
    job.onSkipped = [counts](int /*index*/, const Error& cause) {
        if (counts->skipped++ == 0)
            counts->problem = cause.what();
    };
    job.onProgress = [counts, report](const runtime::Progress& progress) {
        if (progress.unit != runtime::Progress::Unit::Tiles)
            counts->frames = std::max(counts->frames, progress.done);
        report();
    };
    job.onEnd = [counts, report](const runtime::JobEnd& end) {
        counts->isComplete = true;
        counts->hasFailed = end.error || end.cancelled || counts->skipped == counts->frames;
        if (end.error)
            counts->problem = end.error->what();
        if (end.cancelled)
            counts->problem = tr("The device was changed before this source was done.");
        report();
    };
    runner_.run(std::move(job), source);
}

} // namespace ocellus::controllers
