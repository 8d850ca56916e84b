#include "engine/plan/stage.h"

#include <utility>

namespace ocellus::plan {

Stage::Stage(opencl::Recording recorded, Compiler& compiler)
    : recording(std::move(recorded)), constants(recording.buffers.size()), compiler_(&compiler),
      kernels_(recording.launches.size())
{
    request(opencl::KernelVariant::Common);
}

void Stage::prepare(Use use) const
{
    if (isReady(opencl::KernelVariant::Specialised))
        return;
    // A stage that is previewed twice has stable settings, as in playback, so specialise it. Wait for an idle compiler,
    // so that required kernels are not delayed.
    if (use == Use::Run || (std::exchange(wasPrepared_, true) && compiler_->isIdle()))
        request(opencl::KernelVariant::Specialised);
    if (use == Use::Preview)
        request(opencl::KernelVariant::Generic);
}

bool Stage::isCompiled(Use use) const
{
    return isReady(opencl::KernelVariant::Common) && (isReady(opencl::KernelVariant::Specialised) ||
                                                      (use == Use::Preview && isReady(opencl::KernelVariant::Generic)));
}

void Stage::request(opencl::KernelVariant variant) const
{
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
        if (recording.launches[i].variant == variant && !kernels_[i].valid())
            kernels_[i] = compiler_->kernelFor(recording.launches[i]);
    }
}

bool Stage::isReady(opencl::KernelVariant variant) const
{
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
        if (recording.launches[i].variant == variant && (!kernels_[i].valid() || !ocellus::isReady(kernels_[i])))
            return false;
    }
    return true;
}

} // namespace ocellus::plan
