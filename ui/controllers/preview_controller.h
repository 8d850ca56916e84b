#pragma once

#include "engine/base/task_queue.h"
#include "engine/plan/memory_estimate.h"
#include "engine/runtime/job.h"
#include "ui/controllers/live_preview.h"
#include "ui/controllers/volume_controller.h"

#include <QTimer>

namespace ocellus::controllers {

class DeviceController;
class KernelManager;
class MeasurementScan;

/// Keeps the processed and measured image of the current frame up to date with the Workspace.
class PreviewController : public QObject {
    Q_OBJECT

public:
    /// `scan` supplies the track numbers.
    PreviewController(model::Workspace& workspace, DeviceController& devices, KernelManager& kernels,
                      MeasurementScan& scan, CameraController& cameras);

    /// Null when there is nothing to show.
    const SharedPreview& preview() const { return preview_; }

    /// The preview before the measurement settings (regions, corrections, calibration) were applied.
    const SharedPreview& unmeasured() const { return unmeasured_; }

    /// Whether the preview reflects the workspace's latest change.
    bool isUpToDate() const { return lastAnswered_ == lastRequest_ && volume_.isUpToDate(); }

    /// Device memory needed for the current source and pipeline. Known once the first frame has been read.
    const std::optional<plan::MemoryEstimate>& estimate() const { return estimate_; }

    VolumeController& volume() { return volume_; }
    LivePreview& live() { return live_; }

    /// Stops the running preview. What is shown stays until the next change.
    void cancel();

Q_SIGNALS:
    void previewChanged();
    void previewFailed(const ocellus::Error& error);
    void estimateChanged();

    /// For a preview of many slices or tiles. A total of 0 signals the end.
    void previewProgress(const ocellus::runtime::Progress& progress);

    /// A frame could not be read, and is missing from the displayed volume.
    void sliceSkipped(const QString& cause);

    /// The device time of each step of the last preview, by step index.
    void stepsTimed(const std::map<int, double>& milliseconds);

private:
    void invalidatePreview();
    void requestPreview();

    /// Turns off the kernels that wait for approval. Throws if a step cannot run.
    Pipeline runnableStepsOf(Pipeline pipeline) const;
    void addPreviewCallbacks(runtime::Job& job);

    void connectLivePreview();
    void startLivePreview(runtime::Job job, const std::string& referencePath);

    void submit(runtime::Job job);

    /// The job for the part in view, if the whole will take long.
    std::optional<runtime::Job> regionJobOf(const runtime::Job& whole) const;
    void previewRegionFirst(runtime::Job quick, runtime::Job whole);
    void showPreview(SharedPreview preview);
    void measurePreview();
    void remeasurePreview();
    void clearPreview();
    void handlePreviewError(const Error& error);
    void addStepTimes(const std::vector<Span>& spans);

    model::Workspace& workspace_;
    DeviceController& devices_;
    KernelManager& kernels_;
    MeasurementScan& measurementScan_;
    CameraController& cameras_;
    std::shared_ptr<TaskQueue> releaseQueue_ = std::make_shared<TaskQueue>();
    std::shared_ptr<PreviewBuilder> builder_; ///< One per opened device, whose jobs share it
    SharedPreview unmeasured_, preview_;
    VolumeController volume_;
    LivePreview live_{cameras_, devices_, releaseQueue_};
    std::uint64_t liveRequest_ = 0; ///< The request that live_ runs
    std::optional<plan::MemoryEstimate> estimate_;
    std::map<int, double> stepTimes_; ///< Milliseconds by step index, for the latest request
    QTimer requestTimer_;             ///< Coalesces a burst of changes into one request
    std::uint64_t lastRequest_ = 0;
    std::uint64_t lastAnswered_ = 0; ///< Results of this request and earlier ones are stale
    std::stop_source stop_;
    bool wasSlow_ = true;     ///< Whether the last whole preview with a slow step took long
    bool hasRetried_ = false; ///< Since the last successful preview
};

} // namespace ocellus::controllers
