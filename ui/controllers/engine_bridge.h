#pragma once

#include "engine/base/error.h"
#include "engine/batch/batch.h"
#include "engine/diagnostics/devices/device_discovery.h"
#include "engine/io/trace/span_batch.h"
#include "engine/opencl/device_info.h"
#include "ui/controllers/batch_counter.h"
#include "ui/controllers/kernel_manager.h"
#include "ui/controllers/measurement_scan.h"
#include "ui/controllers/object_scan.h"
#include "ui/controllers/volume_controller.h"

#include <QTimer>

#include <set>

namespace ocellus::controllers {

/// What EngineBridge::startExport() should write, and from which sources.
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

/// The UI's only interface to the engine. Keeps the preview up to date with the Workspace, and turns callbacks from
/// engine threads into signals on the UI thread. Only the destructor blocks on those threads.
class EngineBridge : public QObject {
    Q_OBJECT

public:
    /// Starts device discovery in the background, then opens the devices that `deviceSpec` selects.
    EngineBridge(model::Workspace& workspace, const std::string& deviceSpec);
    ~EngineBridge() override;

    const devices::DeviceDiscovery& discovery() const { return discovery_; }
    const std::vector<opencl::DeviceInfo>& devices() const { return discovery_.devices; }

    /// Null while no device is open.
    const opencl::DeviceInfo* currentDevice() const;

    /// Previews switch at once. A running export finishes on its original device.
    void useDevice(int index);

    /// The first device computes the previews. Exports and background scans are split across all of them.
    void useDevices(const std::vector<opencl::DeviceInfo>& devices);
    void useAllDevices();
    std::vector<opencl::DeviceInfo> devicesInUse() const;

    /// Call after tuning, so that the new tuning parameters take effect.
    void reopenDevice();

    /// Memory in use or pooled on the current device.
    std::size_t heldBytes() const;

    /// The user's memory limit, which applies to each device.
    std::optional<std::size_t> memoryLimit() const { return memoryLimit_; }
    void limitMemory(std::optional<std::size_t> bytes);
    /// The effective limit on the current device, or 0 if there is no device.
    std::size_t memoryCap() const;

    /// Device memory needed for the current source and pipeline. Known once the first frame has been read.
    const std::optional<plan::MemoryEstimate>& estimate() const { return estimate_; }

    VolumeController& volume() { return volume_; }
    const ObjectScan& objectScan() const { return objectScan_; }
    BatchCounter& batchCounter() { return batchCounter_; }
    MeasurementScan& measurementScan() { return measurementScan_; }
    KernelManager& kernels() { return kernels_; }

    /// Null when there is nothing to show.
    const SharedPreview& preview() const { return preview_; }

    /// The preview before the measurement settings (regions, corrections, calibration) were applied.
    const SharedPreview& unmeasured() const { return unmeasured_; }

    /// Whether the preview reflects the workspace's latest change.
    bool isUpToDate() const { return lastAnswered_ == lastRequest_ && volume_.isUpToDate(); }

    /// Exports run in the background, in the order given.
    void startExport(ExportRequest request);
    void cancelExports();
    bool isExporting() const { return exportCount_ > 0; }

Q_SIGNALS:
    void devicesChanged();
    void noDevice(const ocellus::Error& error);
    void selfTestEnded(); ///< Also emitted if it was cancelled
    void compiling(int done, int total);
    void memoryLimitChanged();
    void estimated(); ///< estimate() was set or cleared

    void previewChanged();
    void previewFailed(const ocellus::Error& error);

    /// For a preview of many slices or tiles. A total of 0 signals the end.
    void previewProgress(const ocellus::runtime::Progress& progress);

    /// A frame could not be read, and is missing from the displayed volume.
    void sliceSkipped(const QString& cause);
    void spansReceived(const ocellus::io::SharedSpanBatch& batch);

    /// The device time of each step of the last preview, by step index.
    void stepsTimed(const std::map<int, double>& milliseconds);

    /// Not emitted for an export that queues behind another.
    void exportsStarted();
    void exportProgress(const ocellus::runtime::Progress& progress);
    void exportSkipped(const QString& cause);
    void exportWarning(const QString& warning);
    void exportFinished(bool succeeded, const QString& message);

private:
    struct DeviceSession;
    using DeviceSessions = std::vector<std::shared_ptr<DeviceSession>>;

    using SpanSink = std::function<void(std::span<const Span>)>;

    /// Makes the thread-safe callback for one job's timeline spans. `locate` maps the job's frame index to a source and
    /// a frame within it.
    SpanSink spanSink(const DeviceSessions& sessions, std::function<std::optional<io::FrameAddress>(int frame)> locate);

    static runtime::MultiDeviceExecutor executorFor(const DeviceSessions& sessions);
    void findDevices(const std::string& spec);
    /// Runs on deviceQueue_, since it may test the devices.
    void selectDevices(const devices::DeviceDiscovery& discovery, const std::string& spec);
    /// If device discovery, or the self-test of the pipeline's kernels, has not finished, schedules `task` for
    /// afterwards and returns true. Otherwise returns false, and does not run it.
    bool deferUntilDevicesReady(std::function<void()> task);
    void startSelfTest(const std::set<std::size_t>& families);
    void applyDeviceChoice(const devices::DeviceChoice& choice);
    void closeDevices();
    void resetSelfTests();
    void enqueue(runtime::Job job, int sourceId);
    void openDevices(const std::vector<opencl::DeviceInfo>& devices);
    runtime::Executor& executor() const;
    void invalidatePreview();
    void requestPreview();
    void addPreviewCallbacks(runtime::Job& job);
    void showPreview(SharedPreview preview);
    void measurePreview();
    void remeasurePreview();
    void pauseScans();
    void resumeScans();
    void clearPreview();
    void handlePreviewError(const Error& error);
    void addStepTimes(const std::vector<Span>& spans);
    void runExport(const DeviceSessions& sessions, const ExportRequest& request, const document::Document& document,
                   const std::stop_token& stop);

    model::Workspace& workspace_;
    devices::DeviceDiscovery discovery_;
    KernelManager kernels_;
    std::shared_ptr<TaskQueue> releaseQueue_ = std::make_shared<TaskQueue>();
    DeviceSessions sessions_;
    SharedPreview unmeasured_, preview_;
    VolumeController volume_;
    ObjectScan objectScan_;
    MeasurementScan measurementScan_;
    BatchCounter batchCounter_;
    std::atomic<std::uint64_t> lastJob_ = 0;
    std::optional<std::size_t> memoryLimit_;
    std::optional<plan::MemoryEstimate> estimate_;
    std::map<int, double> stepTimes_; ///< Milliseconds by step index, for the latest request
    QTimer requestTimer_;             ///< Coalesces a burst of changes into one request
    std::uint64_t lastRequest_ = 0;
    std::uint64_t lastAnswered_ = 0; ///< Results of this request and earlier ones are stale
    int exportCount_ = 0;
    bool isDiscovering_ = true;
    std::string deviceSpec_;                   ///< The spec that selected the current devices
    std::vector<std::string> deviceWarnings_;  ///< Warnings already shown for that selection
    std::set<std::size_t> testedFamilies_;     ///< Kernel families that passed the self-test on them
    std::optional<std::stop_source> selfTest_; ///< Set while a self-test runs
    bool hasRetried_ = false;                  ///< Since the last successful preview
    std::stop_source exportStop_;
    TaskQueue exportQueue_;
    TaskQueue multiDeviceQueue_; ///< Blocks on jobs that span several devices
    TaskQueue deviceQueue_;      ///< Discovers, tests and closes devices
};

} // namespace ocellus::controllers
