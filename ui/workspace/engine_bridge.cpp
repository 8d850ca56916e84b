#include "ui/workspace/engine_bridge.h"

#include "engine/run/executor.h"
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

auto framesOf(int sourceId)
{
    return [sourceId](int frame) { return FrameAddress{sourceId, frame}; };
}

} // namespace

struct EngineBridge::Connection {
    Connection(const DeviceInfo& device, EngineBridge& bridge)
        : previews(bridge.janitor_),
          executor(
              device,
              [&bridge](int done, int total) {
                  postTo(&bridge, [&bridge, done, total] { Q_EMIT bridge.compiling(done, total); });
              },
              [&bridge, name = device.name](const Span& span) {
                  postTo(&bridge, [&bridge, batch = std::make_shared<SpanBatch>(name, 0, std::vector{span})] {
                      Q_EMIT bridge.spansArrived(batch);
                  });
              })
    {
    }

    PreviewMaker previews; ///< Before the executor, whose jobs use it
    Executor executor;
};

EngineBridge::EngineBridge(Workspace& workspace, const std::string& deviceSpec)
    : workspace_(workspace),
      volume_(workspace,
              [this](Look look) {
                  look.onSpans = spanSink(*connection_, [](int /*frame*/) { return std::nullopt; });
                  connection_->executor.look(std::move(look));
              }),
      objectScan_(workspace, std::bind_front(&EngineBridge::enqueue, this)),
      survey_(workspace, std::bind_front(&EngineBridge::enqueue, this))
{
    requestTimer_.setSingleShot(true);
    connect(&requestTimer_, &QTimer::timeout, this, &EngineBridge::requestPreview);
    connect(&workspace, &Workspace::currentSourceChanged, this, &EngineBridge::dropPreview);
    connect(&workspace, &Workspace::resultOutdated, this, &EngineBridge::outdatePreview);
    connect(&volume_, &VolumeWatch::sighted, this, &EngineBridge::showPreview);
    connect(&volume_, &VolumeWatch::failed, this, &EngineBridge::failPreview);
    // PoCL sets this as it starts. Adding a variable on that thread would free the environment while this one reads it.
    qputenv("HWLOC_PLUGINS_PATH", "/dev/null");
    housekeeper_.post([this, deviceSpec] { findDevices(deviceSpec); });
}

EngineBridge::~EngineBridge()
{
    cancelExports();
    connection_.reset();
}

void EngineBridge::findDevices(const std::string& spec)
{
    try {
        const std::vector<DeviceInfo> devices = listDevices();
        postTo(this, [this, devices] { devices_ = devices; });
        postTo(this, [this, index = chooseDevice(devices, spec).index] { useDevice(index); });
    } catch (...) {
        postTo(this, [this, error = currentError()] {
            Q_EMIT devicesChanged();
            Q_EMIT noDevice(error);
        });
    }
}

const DeviceInfo* EngineBridge::currentDevice() const
{
    return connection_ ? &connection_->executor.device() : nullptr;
}

void EngineBridge::useDevice(int index)
{
    if (!connection_ || currentDevice()->index != index)
        openDevice(index);
}

void EngineBridge::reopenDevice()
{
    if (connection_)
        openDevice(currentDevice()->index);
}

void EngineBridge::openDevice(int index)
{
    housekeeper_.post([retired = std::move(connection_)]() mutable { retired.reset(); });
    connection_ = std::make_shared<Connection>(devices_.at(index), *this);
    connection_->executor.limitMemory(memoryLimit_);
    Q_EMIT devicesChanged();
    outdatePreview();
    if (exports_ == 0)
        objectScan_.resume();
}

EngineBridge::SpanSink EngineBridge::spanSink(const Connection& connection,
                                              std::function<std::optional<FrameAddress>(int)> locate)
{
    return [this, device = connection.executor.device().name, job = ++lastJob_,
            locate = std::move(locate)](std::span<const Span> spans) {
        if (spans.empty())
            return;
        const SharedBatch batch = std::make_shared<SpanBatch>(device, job, std::vector(spans.begin(), spans.end()),
                                                              locate(spans.front().frame));
        postTo(this, [this, batch] { Q_EMIT spansArrived(batch); });
    };
}

void EngineBridge::enqueue(Job job, int sourceId)
{
    if (connection_) {
        job.onSpans = spanSink(*connection_, framesOf(sourceId));
        connection_->executor.enqueue(std::move(job));
    } else if (job.onEnd) {
        job.onEnd({.error = Error(Fault::Device, "{}", tr("Choose a device first.").toStdString())});
    }
}

std::size_t EngineBridge::heldBytes() const
{
    return connection_ ? connection_->executor.heldBytes() : 0;
}

void EngineBridge::limitMemory(std::optional<std::size_t> bytes)
{
    if (std::exchange(memoryLimit_, bytes) == bytes)
        return;
    if (connection_)
        connection_->executor.limitMemory(bytes);
    Q_EMIT memoryLimitChanged();
    outdatePreview();
}

std::size_t EngineBridge::memoryCap() const
{
    return connection_ ? connection_->executor.memoryCap() : 0;
}

void EngineBridge::outdatePreview()
{
    ++requested_;
    volume_.stop();
    requestTimer_.start();
}

void EngineBridge::showPreview(SharedPreview preview)
{
    workspace_.focus().clear();
    preview_ = std::move(preview);
    if (preview_ && isUpToDate() && workspace_.frameCount() == 1 && !workspace_.outlook().step)
        survey_.note(workspace_.currentSource()->id(), preview_->result.findings);
    Q_EMIT previewChanged();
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
    // While a step is being mended, the last good picture stays to work by. It must not stand in for another frame.
    volume_.stop();
    if (preview_ && (!error.step() || (workspace_.yield() == Yield::Frames && preview_->frame() != workspace_.frame())))
        showPreview(nullptr);
    Q_EMIT previewFailed(error);
}

void EngineBridge::requestPreview()
{
    if (!connection_ || workspace_.frameCount() == 0)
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
            .reuse = Reuse::Steps};

    // The person has to see the picture in order to drag a box on it.
    const std::optional<std::string> sought = soughtFileOf(job.pipeline);
    if (sought == "")
        job.pipeline[*findsObjects(job.pipeline)].enabled = false;
    // A frame is there to compare with, but a volume has to be gathered again.
    const bool compares = workspace_.outlook().compares;
    if (compares && yield != Yield::Frames)
        job.pipeline = withoutFilters(job.pipeline);
    if (yield == Yield::Volume) {
        volume_.restart();
    } else {
        job.onFrame = [this, ifFresh, sought, wipes = compares && yield == Yield::Frames,
                       &previews = connection_->previews](const FrameResult& result) {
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
    connection_->executor.preview(std::move(job));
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
    job.onSpans = [this, ifLatest, sink = spanSink(*connection_, framesOf(workspace_.currentSource()->id()))](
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

void EngineBridge::startExport(ExportRequest request)
{
    if (!connection_) {
        Q_EMIT exportEnded(false, tr("Choose a device before you export."));
        return;
    }
    ++exports_;
    objectScan_.pause();
    Q_EMIT exportProgressed({});
    exporter_.post([this, connection = connection_, request = std::move(request), document = workspace_.document(),
                    stop = exportStop_.get_token()] { runExport(*connection, request, document, stop); });
}

void EngineBridge::runExport(Connection& connection, const ExportRequest& request, const Document& document,
                             const std::stop_token& stop)
{
    const auto end = [this](bool succeeded, const QString& message) {
        postTo(this, [this, succeeded, message] {
            if (--exports_ == 0)
                objectScan_.resume();
            Q_EMIT exportEnded(succeeded, message);
        });
    };
    try {
        // Opened afresh, so that scrubbing does not pull a video's decoder away from the export.
        std::vector<Input> files(request.sources.size());
        std::ranges::transform(request.sources, files.begin(), &SourceEntry::input);
        const auto inputs = std::make_shared<Inputs>(files, BadFiles::Defer);
        const auto locate = [&](int frame) {
            const auto range = std::ranges::upper_bound(inputs->ranges(), frame, {}, &FrameRange::end);
            return range == inputs->ranges().end()
                       ? FrameAddress()
                       : FrameAddress{request.sources.at(range - inputs->ranges().begin()).id, frame - range->begin};
        };
        const int first = request.onlyFrame.value_or(0);
        const Batch batch{inputs,
                          {first, request.onlyFrame ? first + 1 : inputs->frameCount()},
                          document.pipeline,
                          request.outputs,
                          {},
                          document.appearance};
        QString warning;
        BatchObserver observer{
            .onHeadway =
                [this](const Headway& headway) { postTo(this, [this, headway] { Q_EMIT exportProgressed(headway); }); },
            .onSpans = spanSink(connection, locate),
            .onWarning = [&](const std::string& text) { warning = " " + toQt(text); }};
        if (request.keepsGoing) {
            observer.onSkipped = [this](int /*index*/, const Error& cause) {
                postTo(this, [this, text = QString(cause.what())] { Q_EMIT exportSkipped(text); });
            };
        }
        const auto& [pixels, annotated, results, trace, appearances, overlay] = request.outputs;
        if (runBatch(connection.executor, batch, observer, stop))
            end(true,
                tr("Exported %1.").arg(toQt(pixels + annotated + results + trace + appearances + overlay)) + warning);
        else
            end(true, tr("The export was cancelled, and no file was changed."));
    } catch (...) {
        end(false, currentError().what());
    }
}

void EngineBridge::cancelExports()
{
    exportStop_.request_stop();
    exportStop_ = {};
}

} // namespace ocellus
