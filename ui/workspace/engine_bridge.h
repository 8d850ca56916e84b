#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/error.h"
#include "engine/devices/device_discovery.h"
#include "engine/run/batch.h"
#include "engine/trace/span_batch.h"
#include "ui/workspace/batch_counter.h"
#include "ui/workspace/kernel_manager.h"
#include "ui/workspace/measurement_scan.h"
#include "ui/workspace/object_scan.h"
#include "ui/workspace/volume_controller.h"

#include <QTimer>

#include <set>

namespace ocellus {

struct ExportRequest {
    std::vector<SourceEntry> sources;
    std::optional<int> onlyFrame;
    Outputs outputs;
    bool keepsGoing = false; ///< Past frames that cannot be read
    CsvStyle csvStyle = CsvStyle::Plain;
    std::optional<int> reportedFrame;

    /// With this, only these files may be replaced: the export is refused if it would replace another.
    std::optional<std::set<std::string>> replaceable;
};

/// The one bridge between the window and the engine. It keeps the preview up to date with the workspace, and turns what
/// the engine's threads report into signals on the UI thread. Only its destructor waits for them.
class EngineBridge : public QObject {
    Q_OBJECT

public:
    /// Starts to look for devices, and then opens the one that `deviceSpec` asks for.
    EngineBridge(Workspace& workspace, const std::string& deviceSpec);
    ~EngineBridge() override;

    const DeviceDiscovery& discovery() const { return discovery_; }
    const std::vector<DeviceInfo>& devices() const { return discovery_.devices; }

    /// Null while there is none.
    const DeviceInfo* currentDevice() const;

    /// Previews move at once. An export that has begun finishes on the device that it began on.
    void useDevice(int index);

    /// The first makes the previews. Exports and runs over all frames are shared among them.
    void useDevices(const std::vector<DeviceInfo>& devices);
    void useAllDevices();
    std::vector<DeviceInfo> devicesInUse() const;

    /// So that it takes up the shapes that tuning found.
    void reopenDevice();

    std::size_t heldBytes() const;

    /// It holds for every device. The cap is that of the current one, or 0.
    std::optional<std::size_t> memoryLimit() const { return memoryLimit_; }
    void limitMemory(std::optional<std::size_t> bytes);
    std::size_t memoryCap() const;

    /// For the current source and pipeline, once their first frame has been read.
    const std::optional<MemoryEstimate>& estimate() const { return estimate_; }

    VolumeController& volume() { return volume_; }
    const ObjectScan& objectScan() const { return objectScan_; }
    BatchCounter& batchCounter() { return batchCounter_; }
    MeasurementScan& measurementScan() { return measurementScan_; }
    KernelManager& kernels() { return kernels_; }

    /// Null when there is nothing to show.
    const SharedPreview& preview() const { return preview_; }

    /// The same, as the pipeline found it and before it was measured.
    const SharedPreview& unmeasured() const { return unmeasured_; }

    /// Whether the answer to the workspace's latest change has arrived.
    bool isUpToDate() const { return lastAnswered_ == lastRequest_ && volume_.isUpToDate(); }

    /// Exports run in the background, in the order given.
    void startExport(ExportRequest request);
    void cancelExports();
    bool isExporting() const { return exportCount_ > 0; }

Q_SIGNALS:
    void devicesChanged();
    void noDevice(const ocellus::Error& error);
    void selfTestEnded(); ///< Or it was stopped
    void compiling(int done, int total);
    void memoryLimitChanged();
    void estimated(); ///< Or the estimate was dropped

    void previewChanged();
    void previewFailed(const ocellus::Error& error);

    /// For a preview that takes many slices or tiles. It ends with a total of 0.
    void previewProgress(const ocellus::Progress& progress);

    /// The frames that the volume in view is without.
    void sliceSkipped(const QString& cause);
    void spansReceived(const ocellus::SharedSpanBatch& batch);

    /// The device time of each step that the last preview ran, by its place in the pipeline.
    void stepsTimed(const std::map<int, double>& milliseconds);

    /// For an export that does not queue behind another.
    void exportsStarted();
    void exportProgress(const ocellus::Progress& progress);
    void exportSkipped(const QString& cause);
    void exportWarning(const QString& warning);
    void exportFinished(bool succeeded, const QString& message);

private:
    struct DeviceSession;
    using DeviceSessions = std::vector<std::shared_ptr<DeviceSession>>;

    using SpanSink = std::function<void(std::span<const Span>)>;

    /// For one job, from any thread. `locate` says which frame of which source a job's frame is.
    SpanSink spanSink(const DeviceSessions& sessions, std::function<std::optional<FrameAddress>(int frame)> locate);

    static MultiDeviceExecutor executorFor(const DeviceSessions& sessions);
    void findDevices(const std::string& spec);
    /// On the housekeeper, since it may test them.
    void selectDevices(const DeviceDiscovery& discovery, const std::string& spec);
    /// While the devices are still being looked for, or self-tested for the pipeline, it keeps the task until then, and
    /// returns true.
    bool deferUntilDevicesFound(std::function<void()> task);
    void startSelfTest(const std::set<std::size_t>& families);
    void useChoice(const DeviceChoice& choice);
    void closeDevices();
    void forgetSelfTests();
    void enqueue(Job job, int sourceId);
    void openDevices(const std::vector<DeviceInfo>& devices);
    Executor& executor() const;
    void invalidatePreview();
    void requestPreview();
    void addPreviewCallbacks(Job& job);
    void showPreview(SharedPreview preview);
    void measurePreview();
    void remeasurePreview();
    void pauseScans();
    void resumeScans();
    void clearPreview();
    void handlePreviewError(const Error& error);
    void addStepTimes(const std::vector<Span>& spans);
    void runExport(const DeviceSessions& sessions, const ExportRequest& request, const Document& document,
                   const std::stop_token& stop);

    Workspace& workspace_;
    DeviceDiscovery discovery_;
    KernelManager kernels_;
    std::shared_ptr<WorkerPool> releaseQueue_ = std::make_shared<WorkerPool>(1);
    DeviceSessions sessions_;
    SharedPreview unmeasured_, preview_;
    VolumeController volume_;
    ObjectScan objectScan_;
    MeasurementScan measurementScan_;
    BatchCounter batchCounter_;
    std::atomic<std::uint64_t> lastJob_ = 0;
    std::optional<std::size_t> memoryLimit_;
    std::optional<MemoryEstimate> estimate_;
    std::map<int, double> stepTimes_; ///< Of the latest request
    QTimer requestTimer_;             ///< Makes one request of the changes that come together
    std::uint64_t lastRequest_ = 0;
    std::uint64_t lastAnswered_ = 0; ///< Answers to this request and to earlier ones are stale
    int exportCount_ = 0;
    bool isDiscovering_ = true;
    std::string deviceSpec_;                   ///< What the devices in use were chosen by
    std::vector<std::string> deviceWarnings_;  ///< Of that choice, which have been shown
    std::set<std::size_t> testedFamilies_;     ///< On those devices
    std::optional<std::stop_source> selfTest_; ///< While one runs
    bool hasRetried_ = false;                  ///< Since the last preview that worked
    std::stop_source exportStop_;
    WorkerPool exportQueue_{1};
    WorkerPool multiDeviceQueue_{1}; ///< Waits for a job on several devices
    WorkerPool deviceQueue_{1};
};

} // namespace ocellus
