#include "ui/controllers/batch_counter.h"

#include "engine/batch/measurement_setup.h"
#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {

SourceCounts SourceCounts::of(const Detections& detections)
{
    SourceCounts counts{.frames = 1, .isComplete = true};
    for (const Table& table : detections.tables)
        counts.rows.emplace_back(&table.schema(), table.size());
    return counts;
}

void SourceCounts::addRowsOf(const SourceCounts& other)
{
    rows.resize(other.rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
        rows[i] = {other.rows[i].first, rows[i].second + other.rows[i].second};
}

BatchCounter::BatchCounter(model::Workspace& workspace, DeviceController& devices)
    : workspace_(workspace), scanner_(devices)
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
    scanner_.stop();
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
    if (isRunning() && waiting_.front() == id)
        runNext();
}

const SourceCounts* BatchCounter::countsOf(int sourceId) const
{
    const auto found = counts_.find(sourceId);
    return found == counts_.end() ? nullptr : &found->second;
}

void BatchCounter::setFromPreview(int sourceId, const Detections& detections)
{
    counts_[sourceId] = SourceCounts::of(detections);
    Q_EMIT countsChanged(sourceId);
}

void BatchCounter::runNext()
{
    Q_EMIT progressChanged(isRunning() ? done_ : 0, isRunning() ? total_ : 0);
    if (isRunning())
        run(workspace_.sources().at(workspace_.rowOf(waiting_.front())));
}

void BatchCounter::finish(int sourceId, const runtime::JobEnd& end)
{
    SourceCounts& counts = counts_[sourceId] = running_;
    counts.isComplete = true;
    counts.hasFailed = end.error || end.cancelled || counts.skipped == counts.frames;
    if (end.error)
        counts.problem = end.error->what();
    if (end.cancelled)
        counts.problem = tr("The device was changed before this source was done.");
    Q_EMIT countsChanged(sourceId);

    done_ += workspace_.sources().at(workspace_.rowOf(sourceId)).frameCountInExports();
    waiting_.pop_front();
    runNext();
}

void BatchCounter::run(const model::Source& source)
{
    running_ = {};
    SourceScanner::Scan scan{workspace_.pipeline(),
                             batch::inputOverridesOf(workspace_.pipeline(), workspace_.measurementSettings())};
    scan.onFrame = [this, measurer = batch::measurerFor(scan.pipeline, workspace_.measurementSettings())](
                       const FrameResult& result) {
        return [this, counts = SourceCounts::of(measurer.select(result).detections)] { running_.addRowsOf(counts); };
    };
    scan.onSkipped = [this](int /*frame*/, const Error& cause) {
        if (running_.skipped++ == 0)
            running_.problem = cause.what();
    };
    scan.onProgress = [this, id = source.id()](const runtime::Progress& progress) {
        if (progress.unit == runtime::Progress::Unit::Frames || progress.unit == runtime::Progress::Unit::Slices)
            running_.frames = std::max(running_.frames, progress.done);
        counts_[id] = running_;
        Q_EMIT countsChanged(id);
        Q_EMIT progressChanged(std::min(done_ + running_.frames, total_), total_);
    };
    scan.onEnd = std::bind_front(&BatchCounter::finish, this, source.id());
    scanner_.rewind();
    scanner_.start(source, std::move(scan));
}

} // namespace ocellus::controllers
