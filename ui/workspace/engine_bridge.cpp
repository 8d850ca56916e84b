#include "ui/workspace/engine_bridge.h"

#include "engine/run/executor.h"
#include "ui/workspace/qt_support.h"

namespace ocellus {

struct EngineBridge::Connection {
    Connection(const DeviceInfo& device, std::function<void(int, int)> onCompiling)
        : executor(device, std::move(onCompiling))
    {
    }

    PreviewMaker previews; ///< Before the executor, whose jobs use it
    Executor executor;
};

EngineBridge::EngineBridge(Workspace& workspace, const std::string& deviceSpec) : workspace_(workspace)
{
    requestTimer_.setSingleShot(true);
    connect(&requestTimer_, &QTimer::timeout, this, &EngineBridge::requestPreview);
    connect(&workspace, &Workspace::currentSourceChanged, this, &EngineBridge::dropPreview);
    connect(&workspace, &Workspace::resultOutdated, this, [this] {
        ++requested_;
        requestTimer_.start();
    });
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
    if (connection_ && currentDevice()->index == index)
        return;
    housekeeper_.post([retired = std::move(connection_)]() mutable { retired.reset(); });
    connection_ = std::make_shared<Connection>(devices_.at(index), [this](int done, int total) {
        postTo(this, [this, done, total] { Q_EMIT compiling(done, total); });
    });
    Q_EMIT devicesChanged();
    ++requested_;
    requestPreview();
}

std::size_t EngineBridge::heldBytes() const
{
    return connection_ ? connection_->executor.heldBytes() : 0;
}

void EngineBridge::dropPreview()
{
    answered_ = requested_;
    preview_.reset();
    Q_EMIT previewChanged();
}

void EngineBridge::failPreview(const Error& error)
{
    // While a step is being mended, the last good picture stays to work by. It must not stand in for another frame.
    if (preview_ && (!error.step() || preview_->frame != workspace_.frame())) {
        preview_.reset();
        Q_EMIT previewChanged();
    }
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

    Job job{.source = workspace_.currentSource()->frames,
            .frames = {workspace_.frame(), workspace_.frame() + 1},
            .pipeline = workspace_.pipeline(),
            .wantsPixels = !workspace_.showsOriginal(),
            .reuse = Reuse::Steps};
    job.onFrame = [this, ifFresh, &previews = connection_->previews](const FrameResult& result) {
        ifFresh([this, preview = previews.make(result)] {
            preview_ = preview;
            Q_EMIT previewChanged();
        });
    };
    job.onSpans = [this, request = requested_](std::span<const Span> spans) {
        postTo(this, [this, request, batch = std::vector(spans.begin(), spans.end())] {
            Q_EMIT spansArrived(batch);
            if (request == answered_)
                timeSteps(batch);
        });
    };
    job.onEnd = [this, ifFresh](const JobEnd& end) {
        if (end.error)
            ifFresh([this, error = *end.error] { failPreview(error); });
    };
    connection_->executor.preview(std::move(job));
}

void EngineBridge::timeSteps(const std::vector<Span>& spans)
{
    std::map<int, double> milliseconds;
    for (const Span& span : spans) {
        if (span.step >= 0 && !span.estimated)
            milliseconds[span.step] += inMilliseconds(span.duration());
    }
    Q_EMIT stepsTimed(milliseconds);
}

void EngineBridge::startExport(ExportRequest request)
{
    if (!connection_) {
        Q_EMIT exportEnded(false, tr("Choose a device before you export."));
        return;
    }
    ++exports_;
    Q_EMIT exportProgressed(0, 0);
    exporter_.post([this, connection = connection_, request = std::move(request), pipeline = workspace_.pipeline(),
                    stop = exportStop_.get_token()] { runExport(*connection, request, pipeline, stop); });
}

void EngineBridge::runExport(Connection& connection, const ExportRequest& request, const Pipeline& pipeline,
                             const std::stop_token& stop)
{
    const auto end = [this](bool succeeded, const QString& message) {
        postTo(this, [this, succeeded, message] {
            --exports_;
            Q_EMIT exportEnded(succeeded, message);
        });
    };
    try {
        // Opened afresh, so that scrubbing does not pull a video's decoder away from the export.
        const auto inputs = std::make_shared<Inputs>(request.inputs, BadFiles::Defer);
        const int first = request.onlyFrame.value_or(0);
        const Batch batch{
            inputs, {first, request.onlyFrame ? first + 1 : inputs->frameCount()}, pipeline, request.outputs};
        QString warning;
        BatchObserver observer{
            .onFrame =
                [&](const FrameResult& result) {
                    postTo(this, [this, done = result.frame.index - first + 1, total = batch.frames.size()] {
                        Q_EMIT exportProgressed(done, total);
                    });
                },
            .onSpans =
                [this](std::span<const Span> spans) {
                    postTo(this, [this, copy = std::vector(spans.begin(), spans.end())] { Q_EMIT spansArrived(copy); });
                },
            .onWarning = [&](const std::string& text) { warning = " " + toQt(text); }};
        if (request.keepsGoing) {
            observer.onSkipped = [this](int /*index*/, const Error& cause) {
                postTo(this, [this, text = QString(cause.what())] { Q_EMIT exportSkipped(text); });
            };
        }
        const auto& [pixels, annotated, results, trace] = request.outputs;
        if (runBatch(connection.executor, batch, observer, stop))
            end(true, tr("Exported %1.").arg(toQt(pixels + annotated + results + trace)) + warning);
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
