#pragma once

#include "engine/opencl/device_info.h"
#include "engine/runtime/volume_view_request.h"

#include <memory>

namespace ocellus::runtime {

/// Runs jobs on one device, on its own thread. Both the window and the command line use it.
///
/// Thread-safe; only run() and the destructor block. If the device cannot be opened or is lost, the current jobs end
/// with that error, and the device is reopened for the next job.
class Executor {
public:
    /// `onCompiling(done, total)` is called from the executor's threads; done == total when nothing is left.
    /// `onCompiled` receives the time that each kernel took to compile or load.
    explicit Executor(opencl::DeviceInfo device, std::function<void(int done, int total)> onCompiling = {},
                      std::function<void(const Span&)> onCompiled = {});

    /// Cancels every job, and waits for their onEnd.
    ~Executor();
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    const opencl::DeviceInfo& device() const;

    /// The allocated device memory, including pooled buffers: now, and its peak.
    std::size_t heldBytes() const;
    std::size_t peakBytes() const;

    /// Limits the device memory of work that starts from now on. Without a limit, most of the device's memory may be
    /// used.
    void limitMemory(std::optional<std::size_t> bytes);
    std::size_t memoryCap() const;

    /// Runs concurrently with queued jobs. The latest preview wins: it cancels a waiting one, and a running one that is
    /// blocked by the compiler or by long work.
    void preview(Job job);

    /// Runs concurrently with all jobs. The latest request wins, as for previews.
    void requestVolumeView(VolumeViewRequest request);

    /// Queued jobs run one after another.
    void enqueue(Job job);

    /// Enqueues the job, replacing its onEnd, and blocks until it ends. Throws its error. Returns false if cancelled.
    bool run(Job job);

private:
    class Engine;
    std::unique_ptr<Engine> engine_;
};

} // namespace ocellus::runtime
