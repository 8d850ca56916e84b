#pragma once

#include "engine/cl/device_info.h"
#include "engine/core/error.h"
#include "engine/devices/census.h"
#include "engine/run/batch.h"
#include "engine/trace/span_batch.h"
#include "ui/workspace/kernel_desk.h"
#include "ui/workspace/object_scan.h"
#include "ui/workspace/run_scan.h"
#include "ui/workspace/survey.h"
#include "ui/workspace/volume_watch.h"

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

    const Census& census() const { return census_; }
    const std::vector<DeviceInfo>& devices() const { return census_.devices; }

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

    VolumeWatch& volume() { return volume_; }
    const ObjectScan& objectScan() const { return objectScan_; }
    Survey& survey() { return survey_; }
    RunScan& runScan() { return runScan_; }
    KernelDesk& kernels() { return kernels_; }

    /// Null when there is nothing to show.
    const SharedPreview& preview() const { return preview_; }

    /// The same, as the pipeline found it and before it was measured.
    const SharedPreview& found() const { return found_; }

    /// Whether the answer to the workspace's latest change has arrived.
    bool isUpToDate() const { return answered_ == requested_ && volume_.isUpToDate(); }

    /// Exports run in the background, in the order given.
    void startExport(ExportRequest request);
    void cancelExports();
    bool isExporting() const { return exports_ > 0; }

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
    void previewProgressed(const ocellus::Headway& headway);

    /// The frames that the volume in view is without.
    void sliceSkipped(const QString& cause);
    void spansArrived(const ocellus::SharedBatch& batch);

    /// The device time of each step that the last preview ran, by its place in the pipeline.
    void stepsTimed(const std::map<int, double>& milliseconds);

    /// For an export that does not queue behind another.
    void exportsBegan();
    void exportProgressed(const ocellus::Headway& headway);
    void exportSkipped(const QString& cause);
    void exportWarned(const QString& warning);
    void exportEnded(bool succeeded, const QString& message);

private:
    struct Connection;
    using Connections = std::vector<std::shared_ptr<Connection>>;

    using SpanSink = std::function<void(std::span<const Span>)>;

    /// For one job, from any thread. `locate` says which frame of which source a job's frame is.
    SpanSink spanSink(const Connections& connections, std::function<std::optional<FrameAddress>(int frame)> locate);

    static Fleet fleetOf(const Connections& connections);
    void findDevices(const std::string& spec);
    /// On the housekeeper, since it may test them.
    void choose(const Census& census, const std::string& spec);
    /// While the devices are still being looked for, or self-tested for the pipeline, it keeps the task until then, and
    /// returns true.
    bool postpones(std::function<void()> task);
    void startSelfTest(const std::set<std::size_t>& families);
    void useChoice(const DeviceChoice& choice);
    void closeDevices();
    void forgetSelfTests();
    void enqueue(Job job, int sourceId);
    void openDevices(const std::vector<DeviceInfo>& devices);
    Executor& executor() const;
    void outdatePreview();
    void requestPreview();
    void watchPreview(Job& job);
    void showPreview(SharedPreview preview);
    void measurePreview();
    void measureAgain();
    void pauseScans();
    void resumeScans();
    void dropPreview();
    void failPreview(const Error& error);
    void timeSteps(const std::vector<Span>& spans);
    void runExport(const Connections& connections, const ExportRequest& request, const Document& document,
                   const std::stop_token& stop);

    Workspace& workspace_;
    Census census_;
    KernelDesk kernels_;
    std::shared_ptr<WorkerPool> janitor_ = std::make_shared<WorkerPool>(1);
    Connections connections_;
    SharedPreview found_, preview_;
    VolumeWatch volume_;
    ObjectScan objectScan_;
    RunScan runScan_;
    Survey survey_;
    std::atomic<std::uint64_t> lastJob_ = 0;
    std::optional<std::size_t> memoryLimit_;
    std::optional<MemoryEstimate> estimate_;
    std::map<int, double> stepTimes_; ///< Of the latest request
    QTimer requestTimer_;             ///< Makes one request of the changes that come together
    std::uint64_t requested_ = 0;
    std::uint64_t answered_ = 0; ///< Answers to this request and to earlier ones are stale
    int exports_ = 0;
    bool isLookingForDevices_ = true;
    std::string deviceSpec_;                   ///< What the devices in use were chosen by
    std::vector<std::string> deviceWarnings_;  ///< Of that choice, which have been shown
    std::set<std::size_t> testedFamilies_;     ///< On those devices
    std::optional<std::stop_source> selfTest_; ///< While one runs
    bool hasRetried_ = false;                  ///< Since the last preview that worked
    std::stop_source exportStop_;
    WorkerPool exporter_{1};
    WorkerPool sharer_{1}; ///< Waits for a job on several devices
    WorkerPool housekeeper_{1};
};

} // namespace ocellus
