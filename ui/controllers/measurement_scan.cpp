#include "ui/controllers/measurement_scan.h"

#include "engine/analysis/trails.h"
#include "engine/batch/measurement_setup.h"
#include "engine/runtime/job.h"
#include "ui/model/qt_support.h"

namespace ocellus::controllers {
namespace {

Pipeline withoutTracking(Pipeline pipeline)
{
    std::erase_if(pipeline, [](const Step& step) { return step.operation->name == "track"; });
    return pipeline;
}

std::shared_ptr<const FrameResult> withoutPixelData(const FrameResult& result)
{
    FrameResult kept{.frame = result.frame, .detections = {.circles = result.detections.circles}};
    kept.frame.image = Image::withoutPixels(result.frame.image.format());
    if (!kept.detections.circles)
        kept.detections.segments = result.detections.segments;
    return std::make_shared<FrameResult>(std::move(kept));
}

std::shared_ptr<const MeasurementScan::Results>
measureAll(std::span<const std::shared_ptr<const FrameResult>> unmeasured, const Pipeline& pipeline,
           const analysis::MeasurementSettings& measurementSettings, const std::stop_token& stop)
{
    analysis::Measurer measurer = batch::measurerFor(pipeline, measurementSettings);
    MeasurementScan::Results measured{analysis::Population(batch::minFramesOf(pipeline))};
    for (std::size_t i = 0; i < unmeasured.size() && !stop.stop_requested(); ++i) {
        FrameResult result = *unmeasured[i];
        if (measurementSettings.pixelSize)
            result.frame.setPixelSize(measurementSettings.pixelSize->micrometres());
        result = measurer.measure(std::move(result));
        if (!measured.population.accepts(result))
            continue;
        measured.population.add(result);
        if (result.measurements.isTracked)
            measured.frames.emplace(unmeasured[i]->frame.index, std::move(result));
    }
    return std::make_shared<MeasurementScan::Results>(std::move(measured));
}

} // namespace

MeasurementScan::MeasurementScan(model::Workspace& workspace, SourceRunner::Submit submit)
    : workspace_(workspace), runner_(std::move(submit))
{
    debounce_.setSingleShot(true);
    debounce_.setInterval(400);
    throttle_.setSingleShot(true);
    connect(&debounce_, &QTimer::timeout, this, &MeasurementScan::scan);
    connect(&throttle_, &QTimer::timeout, this, &MeasurementScan::measure);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &MeasurementScan::restart);
    connect(&workspace, &model::Workspace::pipelineChanged, this, &MeasurementScan::onPipelineChanged);
    connect(&workspace, &model::Workspace::measurementChanged, this, &MeasurementScan::onMeasurementChanged);
}

bool MeasurementScan::applies() const
{
    return workspace_.frameCount() > 1 && batch::findsSizes(pipeline_) &&
           ops::outputKindOf(pipeline_) != ops::OutputKind::SingleImage;
}

void MeasurementScan::setRequested(bool isRequested)
{
    if (std::exchange(isRequested_, isRequested) != isRequested && !ops::stepIndexOf("track", pipeline_))
        scan();
}

void MeasurementScan::pause()
{
    isPaused_ = true;
    scan();
}

void MeasurementScan::resume()
{
    isPaused_ = false;
    debounce_.start();
}

void MeasurementScan::reset()
{
    std::exchange(scanStop_, {}).request_stop();
    std::exchange(measureStop_, {}).request_stop();
    unmeasured_.clear();
    measured_.reset();
    problem_.clear();
    next_ = 0;
    isMeasuring_ = isStale_ = false;
}

void MeasurementScan::restart()
{
    reset();
    pipeline_ = workspace_.pipeline();
    bounds_ = batch::inputOverridesOf(pipeline_, workspace_.measurementSettings()).bounds;
    debounce_.start();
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
    debounce_.start();
    invalidate();
}

void MeasurementScan::onMeasurementChanged()
{
    if (batch::inputOverridesOf(pipeline_, workspace_.measurementSettings()).bounds != bounds_)
        restart();
    else
        invalidate();
}

void MeasurementScan::scan()
{
    std::exchange(scanStop_, {}).request_stop();
    if (isPaused_ || !applies() || !(isRequested_ || ops::stepIndexOf("track", pipeline_)) ||
        next_ >= workspace_.frameCount())
        return;
    if (ops::outputKindOf(pipeline_) != ops::OutputKind::Frames)
        reset(); // A volume cannot be resumed halfway.
    runtime::Job job{.frames = {next_, workspace_.frameCount()},
                     .pipeline = pipeline_,
                     .stop = scanStop_.get_token(),
                     .overrides = {.bounds = bounds_}};
    const auto record = [this, stop = job.stop](int frame, const std::shared_ptr<const FrameResult>& result) {
        model::postTo(this, [this, stop, frame, result] {
            if (stop.stop_requested())
                return;
            next_ = std::max(next_, frame + 1);
            if (result)
                unmeasured_.push_back(result);
            invalidate();
        });
    };
    job.onSkipped = [record](int index, const Error& /*shownWhenViewed*/) { record(index, nullptr); };
    job.onFrame = [record](const FrameResult& result) { record(result.frame.index, withoutPixelData(result)); };
    job.onEnd = [this, stop = job.stop](const runtime::JobEnd& end) {
        model::postTo(this, [this, stop, end] {
            if (stop.stop_requested() || !end.error)
                return;
            problem_ =
                tr("Stopped after %1 of %2 frames. %3").arg(next_).arg(workspace_.frameCount()).arg(end.error->what());
            Q_EMIT changed();
        });
    };
    problem_.clear();
    runner_.run(std::move(job), *workspace_.currentSource());
}

void MeasurementScan::invalidate()
{
    constexpr int whileScanning = 250;
    isStale_ = !unmeasured_.empty();
    if (isStale_ && !isMeasuring_ && !throttle_.isActive())
        throttle_.start(next_ < workspace_.frameCount() ? whileScanning : 0);
}

void MeasurementScan::measure()
{
    if (!std::exchange(isStale_, false))
        return;
    isMeasuring_ = true;
    measurer_.run([this, unmeasured = unmeasured_, pipeline = pipeline_,
                   measurementSettings = workspace_.measurementSettings(), stop = measureStop_.get_token()] {
        model::postTo(this, [this, stop, measured = measureAll(unmeasured, pipeline, measurementSettings, stop)] {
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
    if (current == frames.end() || current->second.detections.circles != result.detections.circles)
        return;
    for (std::size_t i = 0; i < result.measurements.circles.size(); ++i) {
        result.measurements.circles[i].track = current->second.measurements.circles[i].track;
        result.measurements.circles[i].displacement = current->second.measurements.circles[i].displacement;
    }
    analysis::Trails trails;
    for (auto earlier = frames.lower_bound(current->first - analysis::Trails::frames); earlier != std::next(current);
         ++earlier)
        trails.extend(earlier->second);
    result.measurements.trails = trails.of(result);
}

} // namespace ocellus::controllers
