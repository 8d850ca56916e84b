#include "ui/controllers/measurement_scan.h"

#include "engine/analysis/trails.h"
#include "engine/batch/live_batch.h"
#include "engine/batch/measurement_setup.h"
#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

#include <numeric>

namespace ocellus::controllers {
namespace {

std::string columnIn(std::span<const ScannedFrame> frames, const analysis::Measurer& measurer,
                     const std::string& wanted)
{
    const FrameResult first = frames.empty() ? FrameResult() : measurer.measureWithoutTracking(*frames.front());
    const Table* table = first.detections.sized();
    return table && std::ranges::count(analysis::quantitiesOf(*table), wanted, &analysis::Quantity::name) > 0 ? wanted
                                                                                                              : "";
}

std::shared_ptr<const MeasurementScan::Results> measureAll(std::span<const ScannedFrame> unmeasured,
                                                           const Pipeline& pipeline, const std::string& column,
                                                           const analysis::MeasurementSettings& measurementSettings,
                                                           const std::stop_token& stop)
{
    analysis::Measurer measurer = batch::measurerFor(pipeline, measurementSettings);
    const InputOverrides overrides = batch::inputOverridesOf(pipeline, measurementSettings);
    MeasurementScan::Results measured{
        analysis::Population(batch::minFramesOf(pipeline), columnIn(unmeasured, measurer, column))};
    for (std::size_t i = 0; i < unmeasured.size() && !stop.stop_requested(); ++i) {
        FrameResult result = *unmeasured[i];
        overrides.calibrate(result.frame);
        result = measurer.measure(std::move(result));
        if (!measured.population.accepts(result))
            continue;
        measured.population.add(result);
        if (const std::optional<analysis::Drift> drift = analysis::Drift::of(result))
            measured.drifts.push_back(*drift);
        if (result.measurements.isTracked)
            measured.frames.emplace(unmeasured[i]->frame.index, std::move(result));
    }
    return std::make_shared<MeasurementScan::Results>(std::move(measured));
}

} // namespace

MeasurementScan::MeasurementScan(model::Workspace& workspace, DeviceController& devices)
    : workspace_(workspace), scanner_(devices)
{
    throttle_.setSingleShot(true);
    connect(&scanner_, &SourceScanner::due, this, &MeasurementScan::scan);
    connect(&throttle_, &QTimer::timeout, this, &MeasurementScan::measure);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &MeasurementScan::restart);
    connect(&workspace, &model::Workspace::pipelineChanged, this, &MeasurementScan::onPipelineChanged);
    connect(&workspace, &model::Workspace::measurementChanged, this, &MeasurementScan::onMeasurementChanged);
}

bool MeasurementScan::applies() const
{
    const Detections tables = tablesOf(pipeline_);
    const Table* main = ops::stepIndexOf("track", pipeline_) ? tables.tracked() : tables.sized();
    return (workspace_.frameCount() > 1 || isRolling()) &&
           ((main && !main->schema().isVolumetric()) || batch::movesPixels(pipeline_)) &&
           ops::outputKindOf(pipeline_) != ops::OutputKind::SingleImage;
}

void MeasurementScan::setRequested(bool isRequested)
{
    if (std::exchange(isRequested_, isRequested) == isRequested)
        return;
    if (isRolling())
        invalidate();
    else if (!ops::stepIndexOf("track", pipeline_))
        scan();
}

void MeasurementScan::setColumn(const std::string& column)
{
    if (std::exchange(column_, column) != column)
        invalidate();
}

void MeasurementScan::reset()
{
    scanner_.rewind();
    std::exchange(measureStop_, {}).request_stop();
    unmeasured_.clear();
    measured_.reset();
    problem_.clear();

    isMeasuring_ = isStale_ = false;
}

void MeasurementScan::restart()
{
    reset();
    pipeline_ = workspace_.pipeline();
    overrides_ = scanOverridesOf(pipeline_, workspace_.measurementSettings());
    scanner_.schedule();
    Q_EMIT changed();
}

void MeasurementScan::onPipelineChanged()
{
    // An unchanged pipeline means that a file it refers to has changed.
    const Pipeline& latest = workspace_.pipeline();
    if (latest == pipeline_ || withoutTracking(latest) != withoutTracking(pipeline_)) {
        restart();
        return;
    }
    pipeline_ = latest;
    scanner_.schedule();
    invalidate();
}

void MeasurementScan::onMeasurementChanged()
{
    if (scanOverridesOf(pipeline_, workspace_.measurementSettings()) != overrides_)
        restart();
    else
        invalidate();
}

void MeasurementScan::scan()
{
    scanner_.stop();
    if (!applies() || isRolling() || !(isRequested_ || ops::stepIndexOf("track", pipeline_)) ||
        scanner_.nextFrame() >= workspace_.frameCount())
        return;
    if (ops::outputKindOf(pipeline_) != ops::OutputKind::Frames)
        reset(); // A volume cannot be resumed halfway.
    SourceScanner::Scan scan{pipeline_, overrides_};
    scan.onSkipped = [this](int /*frame*/, const Error& /*shownWhenViewed*/) { invalidate(); };
    scan.onFrame = [this, measurer = batch::measurerFor(withoutTracking(pipeline_), {})](const FrameResult& result) {
        return [this, kept = withoutPixelData(result, measurer)] {
            unmeasured_.push_back(kept);
            invalidate();
        };
    };
    scan.onEnd = [this](const runtime::JobEnd& end) {
        if (!end.error)
            return;
        problem_ = tr("Stopped after %1 of %2 frames. %3")
                       .arg(scanner_.nextFrame())
                       .arg(workspace_.frameCount())
                       .arg(end.error->what());
        Q_EMIT changed();
    };
    problem_.clear();
    scanner_.start(*workspace_.currentSource(), std::move(scan));
}

void MeasurementScan::addLiveFrames(std::span<const ScannedFrame> frames)
{
    // All that is kept is measured and tracked again for each update.
    constexpr std::size_t maxRowsAndFrames = 100'000;
    unmeasured_.insert(unmeasured_.end(), frames.begin(), frames.end());
    std::size_t size = 0;
    const auto tooOld = std::find_if(unmeasured_.rbegin(), unmeasured_.rend(), [&](const ScannedFrame& result) {
        const bool isFull = size > maxRowsAndFrames;
        size = std::accumulate(result->detections.tables.begin(), result->detections.tables.end(), size + 1,
                               [](std::size_t sum, const Table& table) { return sum + table.size(); });
        return isFull || std::chrono::duration<double>(frames.back()->frame.time - result->frame.time) > rollingSpan_;
    });
    unmeasured_.erase(unmeasured_.begin(), tooOld.base());
    if (applies() && (isRequested_ || !workspace_.measurementSettings().countingLines.empty()))
        invalidate();
}

void MeasurementScan::invalidate()
{
    constexpr int whileScanning = 250;
    isStale_ = !unmeasured_.empty();
    if (isStale_ && !isMeasuring_ && !throttle_.isActive())
        throttle_.start(scanner_.nextFrame() < workspace_.frameCount() ? whileScanning : 0);
}

void MeasurementScan::measure()
{
    if (!std::exchange(isStale_, false))
        return;
    isMeasuring_ = true;
    const analysis::MeasurementSettings& settings = workspace_.measurementSettings();
    measurer_.run([this, unmeasured = unmeasured_, pipeline = pipeline_, column = column_,
                   measurementSettings = isRolling() ? batch::liveSettingsOf(settings) : settings,
                   stop = measureStop_.get_token()] {
        model::postTo(this,
                      [this, stop, measured = measureAll(unmeasured, pipeline, column, measurementSettings, stop)] {
                          if (stop.stop_requested())
                              return;
                          isMeasuring_ = false;
                          measurer_.post([outdated = std::exchange(measured_, measured)] {}); // Slow to free
                          if (isStale_)
                              invalidate();
                          Q_EMIT changed();
                      });
    });
}

void MeasurementScan::addTracks(FrameResult& result) const
{
    if (!measured_ || !result.measurements.isTracked)
        return;
    const std::map<int, FrameResult>& frames = measured_->frames;
    const auto current = frames.find(result.frame.index);
    Table* table = result.detections.tracked();
    if (current == frames.end() || !table || !current->second.detections.tracked() ||
        current->second.detections.tracked()->shapes() != table->shapes())
        return;
    for (const Column& column : current->second.detections.tracked()->columns()) {
        if (column.field.role == Role::Track || column.field.role == Role::Motion)
            std::visit(
                [&]<typename Value>(const std::vector<Value>& values) {
                    std::ranges::copy(values, table->edit<Value>(column.field).begin());
                },
                column.values);
    }
    std::ranges::copy(current->second.detections.automatic, std::back_inserter(result.detections.automatic));
    analysis::Trails trails;
    for (auto earlier = frames.lower_bound(current->first - analysis::Trails::frames); earlier != std::next(current);
         ++earlier)
        trails.extend(earlier->second);
    result.measurements.trails = trails.of(result);
}

} // namespace ocellus::controllers
