#include "engine/plan/compiler.h"

#include <fmt/core.h>

namespace ocellus::plan {

Compiler::Compiler(opencl::Device& device, std::function<void(CompileProgress)> onProgress,
                   std::function<void()> onReady)
    : device_(device), onProgress_(std::move(onProgress)), worker_(1, std::move(onReady))
{
}

Compiler::~Compiler()
{
    closing_ = true;
}

std::shared_future<opencl::Kernel> Compiler::kernelFor(const opencl::Launch& launch)
{
    std::shared_future<opencl::Kernel>& kernel =
        kernels_[fmt::format("{} {}{} {}", launch.kernel, launch.file, launch.options, launch.text)];
    if (!kernel.valid()) {
        advance(std::nullopt);
        kernel = worker_.run([this, launch] { return compile(launch); });
        if (!device_.isThreadSafe())
            kernel.wait();
    }
    return kernel;
}

bool Compiler::isIdle()
{
    const std::scoped_lock lock(mutex_);
    return progress_.done == progress_.total;
}

opencl::Kernel Compiler::compile(const opencl::Launch& launch)
{
    const auto finish = [&, start = Clock::now()] { advance(Span{Lane::Compile, launch.kernel, start, Clock::now()}); };
    try {
        opencl::Kernel kernel = closing_ ? nullptr : device_.compile(launch);
        finish();
        return kernel;
    } catch (...) {
        finish();
        throw;
    }
}

void Compiler::advance(const std::optional<Span>& finished)
{
    const std::scoped_lock lock(mutex_);
    if (progress_.done == progress_.total)
        progress_ = {};
    ++(finished ? progress_.done : progress_.total);
    progress_.latest = finished;
    if (onProgress_)
        onProgress_(progress_);
}

} // namespace ocellus::plan
