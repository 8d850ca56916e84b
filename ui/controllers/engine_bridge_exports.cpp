#include "engine/batch/batch_plan.h"
#include "ui/controllers/device_session.h"
#include "ui/model/qt_support.h"

#include <QFileInfo>

namespace ocellus {
namespace {

/// Files may have appeared since the dialog checked: from an earlier queued export, or as a source folder grew.
void checkReplacesOnly(const std::set<std::string>& replaceable, const Batch& batch)
{
    std::vector<PlannedFile> files = planAndCheck(batch).all();
    if (!batch.outputs.trace.empty())
        files.push_back({batch.outputs.trace});
    for (const PlannedFile& file : files) {
        if (!replaceable.contains(file.path) && QFileInfo::exists(toQt(file.path)))
            throw Error(ErrorKind::File, "{}",
                        EngineBridge::tr("%1 exists already, so nothing was exported. Export again to replace it.")
                            .arg(toQt(file.path))
                            .toStdString());
    }
}

} // namespace

void EngineBridge::startExport(ExportRequest request)
{
    if (deferUntilDevicesReady([=, this] { startExport(request); }))
        return;
    Document document = workspace_.document();
    try {
        if (sessions_.empty())
            throw Error(ErrorKind::Device, "{}", tr("Choose a device before you export.").toStdString());
        document.pipeline = kernels_.runnable(document.pipeline);
    } catch (const Error& error) {
        Q_EMIT exportFinished(false, error.what());
        return;
    }
    if (exportCount_++ == 0)
        Q_EMIT exportsStarted();
    pauseScans();
    Q_EMIT exportProgress({});
    exportQueue_.post([this, sessions = sessions_, request = std::move(request), document,
                       stop = exportStop_.get_token()] { runExport(sessions, request, document, stop); });
}

void EngineBridge::runExport(const DeviceSessions& sessions, const ExportRequest& request, const Document& document,
                             const std::stop_token& stop)
{
    const auto end = [this](bool succeeded, const QString& message) {
        postTo(this, [this, succeeded, message] {
            if (--exportCount_ == 0)
                resumeScans();
            Q_EMIT exportFinished(succeeded, message);
        });
    };
    try {
        // Reopen the sources, so that scrubbing does not seek the export's video decoder.
        std::vector<Input> files(request.sources.size());
        std::ranges::transform(request.sources, files.begin(), &SourceEntry::input);
        const auto inputs = std::make_shared<Inputs>(files, OpenErrorPolicy::Defer);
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
                          document.appearance,
                          {},
                          document.measurementSettings,
                          request.csvStyle,
                          request.reportedFrame};
        if (request.replaceable)
            checkReplacesOnly(*request.replaceable, batch);
        BatchObserver observer{
            .onProgress =
                [this](const Progress& progress) {
                    postTo(this, [this, progress] { Q_EMIT exportProgress(progress); });
                },
            .onSpans = spanSink(sessions, locate),
            .onWarning =
                [this](const std::string& text) { postTo(this, [this, text] { Q_EMIT exportWarning(toQt(text)); }); }};
        if (request.skipsUnreadable) {
            observer.onSkipped = [this](int /*index*/, const Error& cause) {
                postTo(this, [this, text = QString(cause.what())] { Q_EMIT exportSkipped(text); });
            };
        }
        const std::vector<std::string> names = request.outputs.framePaths();
        if (runBatch(executorFor(sessions), batch, observer, stop))
            end(true, tr("Exported %1.").arg(toQt(names.empty() ? request.outputs.trace : names.front())));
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
