#pragma once

#include "engine/cl/device_info.h"
#include "engine/run/volume_view_request.h"

#include <memory>

namespace ocellus {

/// Runs jobs on one device, from a thread of its own. The window and the command line are both its clients.
///
/// Its calls are safe from any thread, and only run() and the destructor wait. If the device cannot be opened or
/// breaks down, the jobs under way end with that error, and it is opened afresh for the next.
class Executor {
public:
    /// `onCompiling(done, total)` is called from the executor's threads. The two are equal when nothing is left.
    /// `onCompiled` gets the time that each kernel took to compile or to load.
    explicit Executor(DeviceInfo device, std::function<void(int done, int total)> onCompiling = {},
                      std::function<void(const Span&)> onCompiled = {});

    /// Cancels every job, and waits for their onEnd.
    ~Executor();
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;

    const DeviceInfo& device() const;

    /// The device memory that is in use or pooled: now, and at most so far.
    std::size_t heldBytes() const;
    std::size_t peakBytes() const;

    /// The most device memory to take, for the work that starts from now on. With none, it is most of the device's.
    void limitMemory(std::optional<std::size_t> bytes);
    std::size_t memoryCap() const;

    /// Runs beside the queued jobs. The latest preview wins: it cancels one that is waiting, and one that is held up.
    void preview(Job job);

    /// Runs beside all jobs. The latest look wins, as a preview does.
    void requestVolumeView(VolumeViewRequest requestVolumeView);

    /// Queued jobs run one after another.
    void enqueue(Job job);

    /// Enqueues the job and waits for it, in place of its onEnd. Throws its error; false means it was cancelled.
    bool run(Job job);

private:
    class Engine;
    std::unique_ptr<Engine> engine_;
};

} // namespace ocellus
