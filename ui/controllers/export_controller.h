#pragma once

#include "engine/batch/batch.h"
#include "ui/controllers/device_controller.h"
#include "ui/model/source_list.h"

namespace ocellus::controllers {

/// What ExportController::startExport() should write, and from which sources.
struct ExportRequest {
    std::vector<model::SourceEntry> sources;
    std::optional<int> onlyFrame;
    batch::Outputs outputs;
    bool skipsUnreadable = false; ///< Skip unreadable frames instead of failing
    io::CsvStyle csvStyle = io::CsvStyle::Plain;
    std::optional<int> reportedFrame; ///< The frame shown in a PDF report

    /// If set, the export fails rather than overwrite any file that is not listed here.
    std::optional<std::set<std::string>> replaceable;
};

/// Runs exports in the background, in the order given.
class ExportController : public QObject {
    Q_OBJECT

public:
    ExportController(model::Workspace& workspace, DeviceController& devices, KernelManager& kernels)
        : workspace_(workspace), devices_(devices), kernels_(kernels)
    {
    }

    /// Cancels the exports, and waits for them.
    ~ExportController() override { cancelExports(); }

    void startExport(ExportRequest request);
    void cancelExports();
    bool isExporting() const { return exportCount_ > 0; }

Q_SIGNALS:
    /// Not emitted for an export that queues behind another.
    void exportsStarted();
    void exportsEnded();

    void exportProgress(const ocellus::runtime::Progress& progress);
    void exportSkipped(const QString& cause);
    void exportWarning(const QString& warning);
    void exportFinished(bool succeeded, const QString& message);

private:
    void runExport(const DeviceController::Executors& executors, const ExportRequest& request,
                   const document::Document& document, const std::stop_token& stop);

    model::Workspace& workspace_;
    DeviceController& devices_;
    KernelManager& kernels_;
    int exportCount_ = 0;
    std::stop_source exportStop_;
    TaskQueue exportQueue_;
};

} // namespace ocellus::controllers
