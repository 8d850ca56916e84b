#pragma once

#include "engine/cl/device.h"
#include "engine/core/worker_pool.h"

#include <map>

namespace ocellus {

/// `done` of `total` kernels since the compiler was last idle.
struct CompileProgress {
    int done = 0;
    int total = 0;
    std::optional<Span> latest; ///< Of the one that has just been finished
};

/// Compiles kernels on a worker, each once, so that the engine thread never waits for a driver's compiler.
class Compiler {
public:
    /// The callbacks may run on the worker; `onReady` does so once a kernel's future is ready.
    Compiler(Device& device, std::function<void(CompileProgress)> onProgress, std::function<void()> onReady);

    /// Gives up the kernels that have not been started.
    ~Compiler();
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;

    std::shared_future<Kernel> kernelFor(const Launch& launch);
    bool isIdle();

private:
    Kernel compile(const Launch& launch);
    /// With a span, one more is done; without, one more is to do.
    void advance(const std::optional<Span>& finished);

    Device& device_;
    std::function<void(CompileProgress)> onProgress_;
    std::map<std::string, std::shared_future<Kernel>> kernels_;
    std::atomic<bool> closing_ = false;
    std::mutex mutex_;
    CompileProgress progress_;
    WorkerPool worker_;
};

} // namespace ocellus
