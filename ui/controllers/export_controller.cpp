#include "ui/controllers/export_controller.h"

#include "engine/batch/batch_plan.h"
#include "ui/model/qt_support.h"
#include "ui/model/workspace.h"
#include "ui/render/batch_renderer.h"

#include <QFileInfo>

namespace ocellus::controllers {
namespace {

/// Files may have appeared since the dialog checked: from an earlier queued export, or as a source folder grew.
void checkReplacesOnly(const std::set<std::string>& replaceable, const batch::Batch& batch)
{
    std::vector<io::PlannedFile> files = batch::planAndCheck(batch).all();
    if (!batch.outputs.trace.empty())
        files.push_back({batch.outputs.trace});
    for (const io::PlannedFile& file : files) {
        if (!replaceable.contains(file.path) && QFileInfo::exists(model::toQt(file.path)))
            throw Error(ErrorKind::File, "{}",
                        ExportController::tr("%1 exists already, so nothing was exported. Export again to replace it.")
                            .arg(model::toQt(file.path))
                            .toStdString());
    }
}

} // namespace

void ExportController::startExport(ExportRequest request)
{
    if (devices_.deferUntilReady([=, this] { startExport(request); }))
        return;
    document::Document document = workspace_.document();
    try {
        if (devices_.executors().empty())
            throw Error(ErrorKind::Device, "{}", tr("Choose a device before you export.").toStdString());
        document.pipeline = kernels_.runnable(document.pipeline);
    } catch (const Error& error) {
        Q_EMIT exportFinished(false, error.what());
        return;
    }
    if (exportCount_++ == 0)
        Q_EMIT exportsStarted();
    Q_EMIT exportProgress({});
    exportQueue_.post([this, executors = devices_.executors(), request = std::move(request), document,
                       stop = exportStop_.get_token()] { runExport(executors, request, document, stop); });
}

void ExportController::runExport(const DeviceController::Executors& executors, const ExportRequest& request,
                                 const document::Document& document, const std::stop_token& stop)
{
    const auto end = [this](bool succeeded, const QString& message) {
        model::postTo(this, [this, succeeded, message] {
            if (--exportCount_ == 0)
                Q_EMIT exportsEnded();
            Q_EMIT exportFinished(succeeded, message);
        });
    };
    try {
        // Reopen the sources, so that scrubbing does not seek the export's video decoder.
        std::vector<Input> files(request.sources.size());
        std::ranges::transform(request.sources, files.begin(), &model::SourceEntry::input);
        const auto inputs =
            std::make_shared<io::Inputs>(files, io::OpenErrorPolicy::Defer, io::RelatedInputs::Separate);
        const auto locate = [&](int frame) {
            const auto range = std::ranges::upper_bound(inputs->ranges(), frame, {}, &FrameRange::end);
            return range == inputs->ranges().end()
                       ? io::FrameAddress()
                       : io::FrameAddress{request.sources.at(range - inputs->ranges().begin()).id,
                                          frame - range->begin};
        };
        const int first = request.onlyFrame.value_or(0);
        const batch::Batch batch{.inputs = inputs,
                                 .frames = {first, request.onlyFrame ? first + 1 : inputs->frameCount()},
                                 .pipeline = document.pipeline,
                                 .outputs = request.outputs,
                                 .appearance = document.appearance,
                                 .measurementSettings = document.measurementSettings,
                                 .csvStyle = request.csvStyle,
                                 .reportedFrame = request.reportedFrame,
                                 .renderer = render::batchRenderer};
        if (request.replaceable)
            checkReplacesOnly(*request.replaceable, batch);
        batch::BatchObserver observer{
            .onProgress =
                [this](const runtime::Progress& progress) {
                    model::postTo(this, [this, progress] { Q_EMIT exportProgress(progress); });
                },
            .onSpans = devices_.spanSink(executors, locate),
            .onWarning =
                [this](const std::string& text) {
                    model::postTo(this, [this, text] { Q_EMIT exportWarning(model::toQt(text)); });
                }};
        if (request.skipsUnreadable) {
            observer.onSkipped = [this](int /*index*/, const Error& cause) {
                model::postTo(this, [this, text = QString(cause.what())] { Q_EMIT exportSkipped(text); });
            };
        }
        const std::vector<std::string> names = request.outputs.framePaths();
        if (batch::runBatch(DeviceController::combined(executors), batch, observer, stop))
            end(true, tr("Exported %1.").arg(model::toQt(names.empty() ? request.outputs.trace : names.front())));
        else
            end(true, tr("The export was cancelled, and no file was changed."));
    } catch (...) {
        end(false, currentError().what());
    }
}

void ExportController::cancelExports()
{
    exportStop_.request_stop();
    exportStop_ = {};
}

} // namespace ocellus::controllers
