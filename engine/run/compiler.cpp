#include "engine/run/compiler.h"

#include <fmt/core.h>

namespace ocellus {

Compiler::Compiler(Device& device, std::function<void(CompileProgress)> onProgress, std::function<void()> onReady)
    : device_(device), onProgress_(std::move(onProgress)), worker_(1, std::move(onReady))
{
}

Compiler::~Compiler()
{
    closing_ = true;
}

std::shared_future<Kernel> Compiler::kernelFor(const Launch& launch)
{
    std::shared_future<Kernel>& kernel = kernels_[fmt::format("{} {}{}", launch.kernel, launch.file, launch.options)];
    if (!kernel.valid()) {
        advance(0, 1);
        kernel = worker_.run([this, launch] { return compile(launch); });
        if (!device_.isThreadSafe())
            kernel.wait();
    }
    return kernel;
}

Kernel Compiler::compile(const Launch& launch)
{
    try {
        Kernel kernel = closing_ ? nullptr : device_.compile(launch);
        advance(1, 0);
        return kernel;
    } catch (...) {
        advance(1, 0);
        throw;
    }
}

void Compiler::advance(int done, int added)
{
    const std::scoped_lock lock(mutex_);
    if (progress_.done == progress_.total)
        progress_ = {};
    progress_.done += done;
    progress_.total += added;
    if (onProgress_)
        onProgress_(progress_);
}

} // namespace ocellus
