#pragma once

#include "engine/base/task_queue.h"
#include "engine/opencl/device.h"

#include <map>

namespace ocellus::plan {

/// Compilation progress: `done` of `total` kernels since the compiler was last idle.
struct CompileProgress {
    int done = 0;
    int total = 0;
    std::optional<Span> latest; ///< The span of the kernel that has just finished
};

/// Compiles each kernel once, on a worker thread, so that the executor's thread never waits for the driver's compiler.
class Compiler {
public:
    /// The callbacks may run on the worker. `onReady` is called there when a kernel's future becomes ready.
    Compiler(opencl::Device& device, std::function<void(CompileProgress)> onProgress, std::function<void()> onReady);

    /// Cancels the compilations that have not started.
    ~Compiler();
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;

    std::shared_future<opencl::Kernel> kernelFor(const opencl::Launch& launch);
    bool isIdle();

private:
    opencl::Kernel compile(const opencl::Launch& launch);
    /// With a span, counts a finished kernel; without, a newly queued one.
    void advance(const std::optional<Span>& finished);

    opencl::Device& device_;
    std::function<void(CompileProgress)> onProgress_;
    std::map<std::string, std::shared_future<opencl::Kernel>> kernels_;
    std::atomic<bool> closing_ = false;
    std::mutex mutex_;
    CompileProgress progress_;
    TaskQueue worker_;
};

} // namespace ocellus::plan
