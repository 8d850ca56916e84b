#include "ui/controllers/preview_controller.h"

#include "engine/analysis/full_frame.h"
#include "engine/batch/live_batch.h"
#include "engine/batch/measurement_setup.h"
#include "engine/runtime/executor.h"
#include "ui/controllers/device_controller.h"
#include "ui/controllers/measurement_scan.h"
#include "ui/controllers/region_preview.h"
#include "ui/model/qt_support.h"
#include "ui/model/workspace.h"

namespace ocellus::controllers {

namespace {

/// The remaining steps only load the volume and project it.
Pipeline withoutFilters(Pipeline pipeline)
{
    for (Step& step : pipeline) {
        if (!step.enabled || !ops::operationOf(step).record)
            continue;
        if (step.operation->role == OperationInfo::Role::Volume)
            step = {&findOperation(ops::catalogue(), "volume")};
        else
            step.enabled = false;
    }
    return pipeline;
}

} // namespace

PreviewController::PreviewController(model::Workspace& workspace, DeviceController& devices, KernelManager& kernels,
                                     MeasurementScan& scan, CameraController& cameras)
    : workspace_(workspace), devices_(devices), kernels_(kernels), measurementScan_(scan), cameras_(cameras),
      volume_(workspace, [&devices](runtime::VolumeViewRequest request) {
          request.onSpans = devices.spanSink(devices.executors(), [](int /*frame*/) { return std::nullopt; });
          devices.executors().front()->requestVolumeView(std::move(request));
      })
{
    requestTimer_.setSingleShot(true);
    connect(&requestTimer_, &QTimer::timeout, this, &PreviewController::requestPreview);
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &PreviewController::clearPreview);
    connect(&workspace, &model::Workspace::resultInvalidated, this, &PreviewController::invalidatePreview);
    connect(&workspace, &model::Workspace::measurementChanged, this, [this] {
        if (cameras_.isLive())
            invalidatePreview();
        else
            remeasurePreview();
    });
    connect(&measurementScan_, &MeasurementScan::changed, this, [this] {
        if (preview_ && preview_->result.measurements.isTracked && measurementScan_.measured() &&
            !measurementScan_.isRolling())
            remeasurePreview();
    });
    connect(&volume_, &VolumeController::previewReady, this, &PreviewController::showPreview);
    connect(&volume_, &VolumeController::failed, this, &PreviewController::handlePreviewError);
    connect(&devices, &DeviceController::memoryLimitChanged, this, &PreviewController::invalidatePreview);
    connect(&devices, &DeviceController::opened, this, [this] {
        builder_ = std::make_shared<PreviewBuilder>(releaseQueue_);
        invalidatePreview();
    });
    connect(&devices, &DeviceController::noDevice, this, [this] {
        if (devices_.currentDevice())
            return;
        volume_.stop();
        clearPreview();
    });
    connectLivePreview();
}

void PreviewController::connectLivePreview()
{
    connect(&cameras_, &CameraController::restarted, this, &PreviewController::invalidatePreview);
    connect(&cameras_, &CameraController::changed, this, [this] {
        if (!cameras_.isLive())
            live_.stop();
    });
    connect(&live_, &LivePreview::started, &measurementScan_, &MeasurementScan::restart);
    connect(&live_, &LivePreview::framesMeasured, &measurementScan_,
            [this](const std::vector<ScannedFrame>& frames) { measurementScan_.addLiveFrames(frames); });
    connect(&live_, &LivePreview::previewReady, this, [this](SharedPreview unmeasured, SharedPreview measured) {
        cameras_.keepFrame(unmeasured->result.frame);
        workspace_.selectionModel().clear();
        lastAnswered_ = std::max(lastAnswered_, liveRequest_);
        hasRetried_ = false;
        unmeasured_ = std::move(unmeasured);
        preview_ = std::move(measured);
        Q_EMIT previewChanged();
    });
    connect(&live_, &LivePreview::failed, this, [this](const Error& error) {
        lastAnswered_ = std::max(lastAnswered_, liveRequest_);
        handlePreviewError(error);
    });
}

void PreviewController::startLivePreview(runtime::Job job, const std::string& referencePath)
{
    addPreviewCallbacks(job);
    job.onProgress = nullptr;
    job.onSpans = [this, sink = devices_.spanSink(devices_.executors(), [](int /*frame*/) { return std::nullopt; }),
                   request = lastRequest_, due = Clock::now()](std::span<const Span> spans) mutable {
        std::vector batch(spans.begin(), spans.end());
        batch::removeCameraWaits(batch);
        sink(batch);
        if (Clock::now() < due)
            return;
        due = Clock::now() + std::chrono::milliseconds(500);
        model::postTo(this, [this, request, batch] {
            if (request != lastRequest_)
                return;
            stepTimes_.clear();
            addStepTimes(batch);
        });
    };
    liveRequest_ = lastRequest_;
    live_.start(std::move(job), {workspace_.measurementSettings(), referencePath, workspace_.viewState().isComparing});
}

void PreviewController::invalidatePreview()
{
    ++lastRequest_;
    volume_.stop();
    // A live run needs time to reach its first frame, so during a drag it is not restarted for every move.
    constexpr int liveRestartMs = 200;
    if (!requestTimer_.isActive() || !cameras_.isLive())
        requestTimer_.start(cameras_.isLive() ? liveRestartMs : 0);
}

void PreviewController::showPreview(SharedPreview preview)
{
    // Keep the selection for the same slice: clicking a detection moves the crosshair, which delivers that slice again.
    if (!preview || !unmeasured_ || !preview->volume || preview->result.frame.index != unmeasured_->result.frame.index)
        workspace_.selectionModel().clear();
    hasRetried_ = false;
    unmeasured_ = std::move(preview);
    measurePreview();
}

void PreviewController::remeasurePreview()
{
    if (unmeasured_)
        measurePreview();
}

void PreviewController::measurePreview()
{
    std::shared_ptr<Preview> measured;
    if (unmeasured_) {
        measured = std::make_shared<Preview>(*unmeasured_);
        FrameResult& result = measured->result;
        result = batch::measurerFor(workspace_.shownPipeline(), workspace_.measurementSettings())
                     .measureWithoutTracking(std::move(result));
        measurementScan_.addTracks(result);
        if (preview_ && !preview_->result.detections.hasSameShapes(result.detections))
            workspace_.selectionModel().clear();
    }
    preview_ = std::move(measured);

    Q_EMIT previewChanged();
}

void PreviewController::clearPreview()
{
    wasSlow_ = true;
    lastAnswered_ = lastRequest_;
    estimate_.reset();
    Q_EMIT estimateChanged();
    showPreview(nullptr);
}

void PreviewController::handlePreviewError(const Error& error)
{
    // The executor has already created a new OpenCL context, so retry once.
    if (error.isDeviceLost() && !std::exchange(hasRetried_, true)) {
        Q_EMIT workspace_.infoMessage(tr("The device was restarted, and your work is unchanged. %1").arg(error.what()));
        invalidatePreview();
        return;
    }
    // Keep the last good image while the user fixes a step, unless it belongs to another frame.
    volume_.stop();
    if (preview_ && (!error.step() ||
                     (workspace_.outputKind() == ops::OutputKind::Frames && preview_->frame() != workspace_.frame())))
        showPreview(nullptr);
    Q_EMIT previewFailed(error);
}

Pipeline PreviewController::runnableStepsOf(Pipeline pipeline) const
{
    for (Step& step : pipeline) {
        if (kernels_.needsApproval(step) && kernels_.documentOf(step)->problem().empty())
            step.enabled = false;
    }
    pipeline = kernels_.runnable(pipeline);
    if (workspace_.currentSource()->isCamera())
        batch::checkRunsLive(pipeline);
    return pipeline;
}

void PreviewController::requestPreview()
{
    live_.stop();
    if (!devices_.currentDevice() || kernels_.isBuilding() || workspace_.frameCount() == 0 ||
        devices_.deferUntilReady([this] { requestTimer_.start(); }))
        return;
    // Show the result of an older request if nothing newer has arrived, so that the image updates during a drag.
    const auto ifNotStale = [this, request = lastRequest_](const auto& show) {
        model::postTo(this, [this, request, show] {
            if (request > lastAnswered_) {
                lastAnswered_ = request;
                show();
            }
        });
    };

    const ops::OutputKind outputKind = workspace_.outputKind();
    runtime::Job job{.source = workspace_.currentSource()->frames,
                     .frames = outputKind == ops::OutputKind::Frames
                                   ? FrameRange{workspace_.frame(), workspace_.frame() + 1}
                                   : FrameRange{0, workspace_.frameCount()},
                     .pipeline = workspace_.shownPipeline(),
                     .wantsPixels = outputKind != ops::OutputKind::Volume,
                     .reuse = runtime::Reuse::Steps,
                     .overrides = batch::inputOverridesOf(workspace_.pipeline(), workspace_.measurementSettings())};

    // Skip a match step that has no reference yet: the user needs to see the image to pick one.
    const std::optional<std::string> referencePath = model::referencePathOf(job.pipeline);
    if (referencePath == "")
        job.pipeline[*ops::matchStepIndex(job.pipeline)].enabled = false;
    // A frame's result includes its input, but a volume must be reloaded without filters for the comparison.
    const bool isComparing = workspace_.viewState().isComparing;
    if (isComparing && outputKind != ops::OutputKind::Frames)
        job.pipeline = withoutFilters(job.pipeline);
    try {
        job.pipeline = runnableStepsOf(job.pipeline);
    } catch (const Error& error) {
        ifNotStale([this, error] { handlePreviewError(error); });
        return;
    }
    if (cameras_.isLive()) {
        startLivePreview(std::move(job), referencePath.value_or(""));
        return;
    }
    if (outputKind == ops::OutputKind::Volume) {
        volume_.restart();
    } else {
        job.onFrame =
            [this, ifNotStale, referencePath, needsBefore = isComparing && outputKind == ops::OutputKind::Frames,
             measurer = batch::measurerFor(job.pipeline, {}), builder = builder_](const FrameResult& detected) {
                FrameResult result = analysis::embedInFullFrame(detected);
                measurer.prepare(result);
                ifNotStale([this, preview = builder->make(result, referencePath.value_or(""), needsBefore)] {
                    showPreview(preview);
                });
            };
    }
    job.onEnd = [this, ifNotStale, outputKind, request = lastRequest_](const runtime::JobEnd& end) {
        if (end.error)
            ifNotStale([this, error = *end.error] { handlePreviewError(error); });
        else if (outputKind == ops::OutputKind::Volume && !end.cancelled)
            ifNotStale([this, request] {
                if (request == lastRequest_)
                    volume_.onVolumeComplete();
            });
        model::postTo(this, [this] { Q_EMIT previewProgress({}); });
    };
    addPreviewCallbacks(job);
    submit(std::move(job));
}

void PreviewController::submit(runtime::Job job)
{
    job.stop = stop_.get_token();
    if (hasSlowStep(job.pipeline)) {
        job.onEnd = [this, onEnd = std::move(job.onEnd), start = Clock::now()](const runtime::JobEnd& end) {
            static constexpr std::chrono::milliseconds atOnce(200);
            if (!end.error && !end.cancelled)
                model::postTo(this, [this, took = Clock::now() - start] { wasSlow_ = took > atOnce; });
            onEnd(end);
        };
    }
    if (const std::optional<runtime::Job> quick = regionJobOf(job))
        previewRegionFirst(*quick, std::move(job));
    else
        devices_.executors().front()->preview(std::move(job));
}

void PreviewController::cancel()
{
    std::exchange(stop_, {}).request_stop();
    lastAnswered_ = lastRequest_;
    Q_EMIT workspace_.infoMessage(tr("The preview was cancelled, so the image does not show the whole result."));
}

std::optional<runtime::Job> PreviewController::regionJobOf(const runtime::Job& whole) const
{
    const ops::OutputKind outputKind = workspace_.outputKind();
    const bool isVolume = outputKind == ops::OutputKind::Volume;
    if (!wasSlow_ || !unmeasured_ || outputKind == ops::OutputKind::SingleImage ||
        isVolume != unmeasured_->volume.has_value())
        return std::nullopt;
    const Size size = unmeasured_->result.frame.image.shape().size();
    const ops::Voxel crosshair = volume_.crosshair();
    const document::Camera camera =
        workspace_.viewState().camera.value_or(document::Camera{size.width / 2.0, size.height / 2.0});
    return controllers::regionJobOf(
        whole, size, isVolume ? crosshair : ops::Voxel{qRound(camera.x), qRound(camera.y), workspace_.frame()});
}

void PreviewController::previewRegionFirst(runtime::Job quick, runtime::Job whole)
{
    const auto showImage = [this, request = lastRequest_, builder = builder_,
                            needsBefore = workspace_.viewState().isComparing](const FrameResult& part) {
        model::postTo(this,
                      [this, request, preview = builder->make(analysis::embedInFullFrame(part), "", needsBefore)] {
                          if (request > lastAnswered_) {
                              lastAnswered_ = request - 1; // The whole is still to come, and it reports any error.
                              showPreview(preview);
                          }
                      });
    };
    const auto showInSlice = [this, request = lastRequest_](FrameResult part) {
        part.image = part.image.clone(); // Pinned memory must not be freed on the UI thread.
        part.frame.image = {};
        model::postTo(this, [this, request, part] {
            if (request == lastRequest_)
                volume_.addRegion(part);
        });
    };
    quick.onFrame = showImage;
    if (unmeasured_->volume)
        quick.onFrame = showInSlice;
    quick.onEnd = [this, request = lastRequest_, whole = std::move(whole)](const runtime::JobEnd& /*end*/) {
        model::postTo(this, [this, request, whole] {
            if (request == lastRequest_ && devices_.currentDevice())
                devices_.executors().front()->preview(whole);
        });
    };
    devices_.executors().front()->preview(std::move(quick));
}

void PreviewController::addPreviewCallbacks(runtime::Job& job)
{
    stepTimes_.clear();
    const auto ifLatest = [this, request = lastRequest_](const auto& action) {
        model::postTo(this, [this, request, action] {
            if (request == lastRequest_)
                action();
        });
    };
    job.onEstimate = [this, ifLatest](const plan::MemoryEstimate& estimate) {
        ifLatest([this, estimate] {
            estimate_ = estimate;
            Q_EMIT estimateChanged();
        });
    };
    job.onProgress = [this, ifLatest](const runtime::Progress& progress) {
        ifLatest([this, progress] {
            if (progress.unit != runtime::Progress::Unit::Percent)
                volume_.onSlicesAdded();
            Q_EMIT previewProgress(progress);
        });
    };
    job.onSpans = [this, ifLatest,
                   sink = devices_.spanSinkFor(workspace_.currentSource()->id())](std::span<const Span> spans) {
        sink(spans);
        ifLatest([this, batch = std::vector(spans.begin(), spans.end())] { addStepTimes(batch); });
    };
    if (job.frames.size() > 1) {
        job.onSkipped = [this, ifLatest](int /*index*/, const Error& cause) {
            ifLatest([this, text = QString(cause.what())] { Q_EMIT sliceSkipped(text); });
        };
    }
}

void PreviewController::addStepTimes(const std::vector<Span>& spans)
{
    for (const Span& span : spans) {
        if (span.step >= 0 && !span.estimated)
            stepTimes_[span.step] += inMilliseconds(span.duration());
    }
    Q_EMIT stepsTimed(stepTimes_);
}

} // namespace ocellus::controllers
