#include "ui/workspace/run_scan.h"

#include "engine/measure/trails.h"
#include "engine/run/job.h"
#include "engine/run/measuring.h"
#include "ui/workspace/qt_support.h"

namespace ocellus {
namespace {

Pipeline withoutTracking(Pipeline pipeline)
{
    std::erase_if(pipeline, [](const Step& step) { return step.operation->name == "track"; });
    return pipeline;
}

std::shared_ptr<const FrameResult> keptOf(const FrameResult& result)
{
    FrameResult kept{.frame = result.frame, .findings = {.circles = result.findings.circles}};
    kept.frame.image = Image::withoutPixels(result.frame.image.format());
    if (!kept.findings.circles)
        kept.findings.segments = result.findings.segments;
    return std::make_shared<FrameResult>(std::move(kept));
}

std::shared_ptr<const RunScan::Measured> measureAll(std::span<const std::shared_ptr<const FrameResult>> found,
                                                    const Pipeline& pipeline, const Protocol& protocol,
                                                    const std::stop_token& stop)
{
    Measurer measurer = measurerFor(pipeline, protocol);
    RunScan::Measured measured{Population(leastFramesOf(pipeline))};
    for (std::size_t i = 0; i < found.size() && !stop.stop_requested(); ++i) {
        FrameResult result = *found[i];
        if (protocol.pixelSize)
            result.frame.setPixelSize(protocol.pixelSize->micrometres());
        result = measurer.measure(std::move(result));
        if (!measured.population.accepts(result))
            continue;
        measured.population.add(result);
        if (result.measures.isTracked)
            measured.frames.emplace(found[i]->frame.index, std::move(result));
    }
    return std::make_shared<RunScan::Measured>(std::move(measured));
}

} // namespace

RunScan::RunScan(Workspace& workspace, SourceRunner::Send send) : workspace_(workspace), runner_(std::move(send))
{
    settling_.setSingleShot(true);
    settling_.setInterval(400);
    pacing_.setSingleShot(true);
    connect(&settling_, &QTimer::timeout, this, &RunScan::scan);
    connect(&pacing_, &QTimer::timeout, this, &RunScan::measure);
    connect(&workspace, &Workspace::currentSourceChanged, this, &RunScan::restart);
    connect(&workspace, &Workspace::pipelineChanged, this, &RunScan::followPipeline);
    connect(&workspace, &Workspace::protocolChanged, this, &RunScan::followProtocol);
}

bool RunScan::applies() const
{
    return workspace_.frameCount() > 1 && findsSizes(pipeline_) && yieldOf(pipeline_) != Yield::OnePicture;
}

void RunScan::setWanted(bool isWanted)
{
    if (std::exchange(isWanted_, isWanted) != isWanted && !placeOf("track", pipeline_))
        scan();
}

void RunScan::pause()
{
    isPaused_ = true;
    scan();
}

void RunScan::resume()
{
    isPaused_ = false;
    settling_.start();
}

void RunScan::forget()
{
    std::exchange(scanStop_, {}).request_stop();
    std::exchange(measureStop_, {}).request_stop();
    found_.clear();
    measured_.reset();
    problem_.clear();
    next_ = 0;
    isMeasuring_ = isStale_ = false;
}

void RunScan::restart()
{
    forget();
    pipeline_ = workspace_.pipeline();
    bounds_ = framingOf(pipeline_, workspace_.protocol()).bounds;
    settling_.start();
    Q_EMIT changed();
}

void RunScan::followPipeline()
{
    // When the pipeline is the same, a file that it names has changed.
    const Pipeline& latest = workspace_.pipeline();
    if (latest == pipeline_ || withoutTracking(latest) != withoutTracking(pipeline_)) {
        restart();
        return;
    }
    pipeline_ = latest;
    settling_.start();
    outdate();
}

void RunScan::followProtocol()
{
    if (framingOf(pipeline_, workspace_.protocol()).bounds != bounds_)
        restart();
    else
        outdate();
}

void RunScan::scan()
{
    std::exchange(scanStop_, {}).request_stop();
    if (isPaused_ || !applies() || !(isWanted_ || placeOf("track", pipeline_)) || next_ >= workspace_.frameCount())
        return;
    if (yieldOf(pipeline_) != Yield::Frames)
        forget(); // A volume cannot be taken up halfway.
    Job job{.frames = {next_, workspace_.frameCount()},
            .pipeline = pipeline_,
            .stop = scanStop_.get_token(),
            .framing = {.bounds = bounds_}};
    const auto note = [this, stop = job.stop](int frame, const std::shared_ptr<const FrameResult>& result) {
        postTo(this, [this, stop, frame, result] {
            if (stop.stop_requested())
                return;
            next_ = std::max(next_, frame + 1);
            if (result)
                found_.push_back(result);
            outdate();
        });
    };
    job.onSkipped = [note](int index, const Error& /*shownWhenViewed*/) { note(index, nullptr); };
    job.onFrame = [note](const FrameResult& result) { note(result.frame.index, keptOf(result)); };
    job.onEnd = [this, stop = job.stop](const JobEnd& end) {
        postTo(this, [this, stop, end] {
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

void RunScan::outdate()
{
    constexpr int whileScanning = 250;
    isStale_ = !found_.empty();
    if (isStale_ && !isMeasuring_ && !pacing_.isActive())
        pacing_.start(next_ < workspace_.frameCount() ? whileScanning : 0);
}

void RunScan::measure()
{
    if (!std::exchange(isStale_, false))
        return;
    isMeasuring_ = true;
    measurer_.run([this, found = found_, pipeline = pipeline_, protocol = workspace_.protocol(),
                   stop = measureStop_.get_token()] {
        postTo(this, [this, stop, measured = measureAll(found, pipeline, protocol, stop)] {
            if (stop.stop_requested())
                return;
            isMeasuring_ = false;
            measurer_.post([outdated = std::exchange(measured_, measured)] {}); // Freeing it takes a while.
            if (isStale_)
                outdate();
            Q_EMIT changed();
        });
    });
}

void RunScan::addTracks(FrameResult& result) const
{
    if (!measured_ || !result.measures.isTracked)
        return;
    const std::map<int, FrameResult>& frames = measured_->frames;
    const auto own = frames.find(result.frame.index);
    if (own == frames.end() || own->second.findings.circles != result.findings.circles)
        return;
    for (std::size_t i = 0; i < result.measures.circles.size(); ++i) {
        result.measures.circles[i].track = own->second.measures.circles[i].track;
        result.measures.circles[i].stride = own->second.measures.circles[i].stride;
    }
    Trails trails;
    for (auto earlier = frames.lower_bound(own->first - Trails::frames); earlier != std::next(own); ++earlier)
        trails.extend(earlier->second);
    result.measures.trails = trails.of(result);
}

} // namespace ocellus
