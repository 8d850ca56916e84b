#pragma once

#include "engine/base/task_queue.h"
#include "engine/diagnostics/devices/device_discovery.h"
#include "engine/io/trace/span_batch.h"
#include "engine/runtime/multi_device_executor.h"
#include "ui/controllers/kernel_manager.h"

#include <QObject>

#include <set>

namespace ocellus::controllers {

/// Finds, tests and opens the window's devices, and runs background jobs on them. Callbacks from the engine's threads
/// become signals on the UI thread. Only shutDown() blocks.
class DeviceController : public QObject {
    Q_OBJECT

public:
    /// Destroying an executor joins its threads, so the UI thread must not be the last owner.
    using Executors = std::vector<std::shared_ptr<runtime::Executor>>;
    using SpanSink = std::function<void(std::span<const Span>)>;

    /// Starts device discovery in the background, then opens the devices that `spec` selects.
    DeviceController(model::Workspace& workspace, KernelManager& kernels, const std::string& spec);

    /// Cancels all jobs, and waits until no thread can call back.
    void shutDown();

    const devices::DeviceDiscovery& discovery() const { return discovery_; }
    const std::vector<opencl::DeviceInfo>& all() const { return discovery_.devices; }

    /// The first device in use, which computes the previews. Null while none is open.
    const opencl::DeviceInfo* currentDevice() const;

    /// Exports and background scans are split across all of these.
    std::vector<opencl::DeviceInfo> devicesInUse() const;
    const Executors& executors() const { return executors_; }
    static runtime::MultiDeviceExecutor combined(const Executors& executors);

    /// Previews switch at once. A running export finishes on its original device.
    void useDevice(int index);
    void useDevices(const std::vector<opencl::DeviceInfo>& devices);
    void useAllDevices();

    /// Call after tuning, so that the new tuning parameters take effect.
    void reopenDevice();

    /// Memory in use or pooled on the current device.
    std::size_t heldBytes() const;

    /// The user's memory limit, which applies to each device.
    std::optional<std::size_t> memoryLimit() const { return memoryLimit_; }
    void limitMemory(std::optional<std::size_t> bytes);

    /// The effective limit on the current device, or 0 if there is no device.
    std::size_t memoryCap() const;

    /// If device discovery, or the self-test of the pipeline's kernels, has not finished, schedules `task` for
    /// afterwards and returns true. Otherwise returns false, and does not run it.
    bool deferUntilReady(std::function<void()> task);

    /// Queues a job on one source. Any failure goes to its onEnd.
    void enqueue(runtime::Job job, int sourceId);

    /// Makes the callback that passes one job's spans to spansReceived(). `locate` maps the job's frame index to a
    /// source and a frame within it. Thread-safe.
    SpanSink spanSink(const Executors& executors, std::function<std::optional<io::FrameAddress>(int frame)> locate);

    /// Like spanSink(), for a job on one source and on the devices in use.
    SpanSink spanSinkFor(int sourceId);

Q_SIGNALS:
    void devicesChanged(); ///< The list or the choice may have changed
    void opened();         ///< Jobs on the earlier devices were cancelled
    void noDevice(const ocellus::Error& error);
    void selfTestEnded(); ///< Also emitted if it was cancelled
    void compiling(int done, int total);
    void memoryLimitChanged();
    void spansReceived(const ocellus::io::SharedSpanBatch& batch);

private:
    void findDevices(const std::string& spec);

    /// Runs on deviceQueue_, since it may test the devices.
    void selectDevices(const devices::DeviceDiscovery& discovery, const std::string& spec);
    void startSelfTest(const std::set<std::size_t>& families);
    void resetSelfTests();
    void applyDeviceChoice(const devices::DeviceChoice& choice);
    void openDevices(const std::vector<opencl::DeviceInfo>& devices);
    void closeDevices();

    model::Workspace& workspace_;
    KernelManager& kernels_;
    devices::DeviceDiscovery discovery_;
    Executors executors_;
    std::atomic<std::uint64_t> lastJob_ = 0;
    std::optional<std::size_t> memoryLimit_;
    bool isDiscovering_ = true;
    std::string deviceSpec_;                   ///< The spec that selected the current devices
    std::vector<std::string> deviceWarnings_;  ///< Warnings already shown for that selection
    std::set<std::size_t> testedFamilies_;     ///< Kernel families that passed the self-test on them
    std::optional<std::stop_source> selfTest_; ///< Set while a self-test runs
    TaskQueue multiDeviceQueue_;               ///< Blocks on jobs that span several devices
    TaskQueue deviceQueue_;                    ///< Discovers, tests and closes devices
};

} // namespace ocellus::controllers
