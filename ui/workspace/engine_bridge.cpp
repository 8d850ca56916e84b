#include "ui/workspace/engine_bridge.h"

#include "engine/measure/whole_frame.h"
#include "engine/run/measuring.h"
#include "ui/workspace/connection.h"
#include "ui/workspace/qt_support.h"

namespace ocellus {

namespace {

/// What is left only gathers and flattens.
Pipeline withoutFilters(Pipeline pipeline)
{
    for (Step& step : pipeline) {
        if (!step.enabled || !operationOf(step).record)
            continue;
        if (step.operation->role == OperationInfo::Role::Volume)
            step = {&findOperation(catalogue(), "volume")};
        else
            step.enabled = false;
    }
    return pipeline;
}

} // namespace

EngineBridge::EngineBridge(Workspace& workspace, const std::string& deviceSpec)
    : workspace_(workspace), kernels_(workspace),
      volume_(workspace,
              [this](Look look) {
                  look.onSpans = spanSink(connections_, [](int /*frame*/) { return std::nullopt; });
                  executor().look(std::move(look));
              }),
      objectScan_(workspace, std::bind_front(&EngineBridge::enqueue, this)),
      runScan_(workspace, std::bind_front(&EngineBridge::enqueue, this)),
      survey_(workspace, std::bind_front(&EngineBridge::enqueue, this))
{
    requestTimer_.setSingleShot(true);
    connect(&requestTimer_, &QTimer::timeout, this, &EngineBridge::requestPreview);
    connect(&workspace, &Workspace::currentSourceChanged, this, &EngineBridge::dropPreview);
    connect(&workspace, &Workspace::resultOutdated, this, &EngineBridge::outdatePreview);
    connect(&workspace, &Workspace::protocolChanged, this, &EngineBridge::measureAgain);
    connect(&runScan_, &RunScan::changed, this, [this] {
        if (preview_ && preview_->result.measures.isTracked && runScan_.measured())
            measureAgain();
    });
    connect(&volume_, &VolumeWatch::sighted, this, &EngineBridge::showPreview);
    connect(&volume_, &VolumeWatch::failed, this, &EngineBridge::failPreview);
    // PoCL sets this as it starts. Adding a variable on that thread would free the environment while this one reads it.
    qputenv("HWLOC_PLUGINS_PATH", "/dev/null");
    findDevices(deviceSpec);
}

EngineBridge::~EngineBridge()
{
    if (selfTest_)
        selfTest_->request_stop();
    cancelExports();
    survey_.cancel();
    pauseScans();
    connections_.clear();
}

void EngineBridge::outdatePreview()
{
    ++requested_;
    volume_.stop();
    requestTimer_.start();
}

void EngineBridge::showPreview(SharedPreview preview)
{
    // A click on a finding in a volume also moves the crossing, which brings the same slice again.
    if (!preview || !found_ || !preview->volume || preview->result.frame.index != found_->result.frame.index)
        workspace_.focus().clear();
    hasRetried_ = false;
    found_ = std::move(preview);
    measurePreview();
}

void EngineBridge::measureAgain()
{
    if (found_)
        measurePreview();
}

void EngineBridge::measurePreview()
{
    std::shared_ptr<Preview> measured;
    if (found_) {
        measured = std::make_shared<Preview>(*found_);
        FrameResult& result = measured->result;
        result = measurerFor(workspace_.shownPipeline(), workspace_.protocol()).measureAlone(std::move(result));
        runScan_.addTracks(result);
        if (preview_ && preview_->result.findings != result.findings)
            workspace_.focus().clear();
    }
    preview_ = std::move(measured);
    if (preview_ && isUpToDate() && workspace_.frameCount() == 1 && !workspace_.outlook().step)
        survey_.note(workspace_.currentSource()->id(), preview_->result.findings);
    Q_EMIT previewChanged();
}

void EngineBridge::pauseScans()
{
    objectScan_.pause();
    runScan_.pause();
}

void EngineBridge::resumeScans()
{
    objectScan_.resume();
    runScan_.resume();
}

void EngineBridge::dropPreview()
{
    answered_ = requested_;
    estimate_.reset();
    Q_EMIT estimated();
    showPreview(nullptr);
}

void EngineBridge::failPreview(const Error& error)
{
    // The executor has a new context by now.
    if (error.isBreakdown() && !std::exchange(hasRetried_, true)) {
        Q_EMIT workspace_.advised(
            tr("The device was started afresh, and your work is as it was. %1").arg(error.what()));
        outdatePreview();
        return;
    }
    // While a step is being mended, the last good picture stays to work by. It must not stand in for another frame.
    volume_.stop();
    if (preview_ && (!error.step() || (workspace_.yield() == Yield::Frames && preview_->frame() != workspace_.frame())))
        showPreview(nullptr);
    Q_EMIT previewFailed(error);
}

void EngineBridge::requestPreview()
{
    if (connections_.empty() || kernels_.isBuilding() || workspace_.frameCount() == 0 ||
        postpones([this] { requestTimer_.start(); }))
        return;
    // A slower answer to an older request is still shown while it is the newest there is, so a drag shows movement.
    const auto ifFresh = [this, request = requested_](auto show) {
        postTo(this, [this, request, show] {
            if (request > answered_) {
                answered_ = request;
                show();
            }
        });
    };

    const Yield yield = workspace_.yield();
    Job job{.source = workspace_.currentSource()->frames,
            .frames = yield == Yield::Frames ? FrameRange{workspace_.frame(), workspace_.frame() + 1}
                                             : FrameRange{0, workspace_.frameCount()},
            .pipeline = workspace_.shownPipeline(),
            .wantsPixels = yield != Yield::Volume,
            .reuse = Reuse::Steps,
            .framing = framingOf(workspace_.pipeline(), workspace_.protocol())};

    // The person has to see the picture in order to drag a box on it.
    const std::optional<std::string> sought = soughtFileOf(job.pipeline);
    if (sought == "")
        job.pipeline[*findsObjects(job.pipeline)].enabled = false;
    // A frame is there to compare with, but a volume has to be gathered again.
    const bool compares = workspace_.outlook().compares;
    if (compares && yield != Yield::Frames)
        job.pipeline = withoutFilters(job.pipeline);
    try {
        for (Step& step : job.pipeline) {
            if (kernels_.isHeldBack(step) && kernels_.sheetOf(step)->problem().empty())
                step.enabled = false;
        }
        job.pipeline = kernels_.runnable(job.pipeline);
    } catch (const Error& error) {
        ifFresh([this, error] { failPreview(error); });
        return;
    }
    if (yield == Yield::Volume) {
        volume_.restart();
    } else {
        job.onFrame = [this, ifFresh, sought, wipes = compares && yield == Yield::Frames,
                       measurer = measurerFor(job.pipeline, {}),
                       &previews = connections_.front()->previews](const FrameResult& found) {
            FrameResult result = inWholeFrame(found);
            measurer.prepare(result);
            ifFresh([this, preview = previews.make(result, sought.value_or(""), wipes)] { showPreview(preview); });
        };
    }
    job.onEnd = [this, ifFresh, yield, request = requested_](const JobEnd& end) {
        if (end.error)
            ifFresh([this, error = *end.error] { failPreview(error); });
        else if (yield == Yield::Volume && !end.cancelled)
            ifFresh([this, request] {
                if (request == requested_)
                    volume_.noteComplete();
            });
        postTo(this, [this] { Q_EMIT previewProgressed({}); });
    };
    watchPreview(job);
    executor().preview(std::move(job));
}

void EngineBridge::watchPreview(Job& job)
{
    stepTimes_.clear();
    const auto ifLatest = [this, request = requested_](auto action) {
        postTo(this, [this, request, action] {
            if (request == requested_)
                action();
        });
    };
    job.onEstimate = [this, ifLatest](const MemoryEstimate& estimate) {
        ifLatest([this, estimate] {
            estimate_ = estimate;
            Q_EMIT estimated();
        });
    };
    job.onHeadway = [this, ifLatest](const Headway& headway) {
        ifLatest([this, headway] {
            volume_.noteSlices();
            Q_EMIT previewProgressed(headway);
        });
    };
    job.onSpans = [this, ifLatest, sink = spanSink(connections_, framesOf(workspace_.currentSource()->id()))](
                      std::span<const Span> spans) {
        sink(spans);
        ifLatest([this, batch = std::vector(spans.begin(), spans.end())] { timeSteps(batch); });
    };
    if (job.frames.size() > 1) {
        job.onSkipped = [this, ifLatest](int /*index*/, const Error& cause) {
            ifLatest([this, text = QString(cause.what())] { Q_EMIT sliceSkipped(text); });
        };
    }
}

void EngineBridge::timeSteps(const std::vector<Span>& spans)
{
    for (const Span& span : spans) {
        if (span.step >= 0 && !span.estimated)
            stepTimes_[span.step] += inMilliseconds(span.duration());
    }
    Q_EMIT stepsTimed(stepTimes_);
}

} // namespace ocellus
