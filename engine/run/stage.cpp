#include "engine/run/stage.h"

#include <utility>

namespace ocellus {

Stage::Stage(Recording recorded, Compiler& compiler)
    : recording(std::move(recorded)), constants(recording.buffers.size()), compiler_(&compiler),
      kernels_(recording.launches.size())
{
    request(Casting::Only);
}

void Stage::prepare(Use use) const
{
    if (isReady(Casting::Specialised))
        return;
    // Settings that are previewed again have come to rest, as in playback. Needed kernels are not to queue behind them.
    if (use == Use::Run || (std::exchange(wasPrepared_, true) && compiler_->isIdle()))
        request(Casting::Specialised);
    if (use == Use::Preview)
        request(Casting::StandIn);
}

bool Stage::isCompiled(Use use) const
{
    return isReady(Casting::Only) &&
           (isReady(Casting::Specialised) || (use == Use::Preview && isReady(Casting::StandIn)));
}

void Stage::request(Casting casting) const
{
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
        if (recording.launches[i].casting == casting && !kernels_[i].valid())
            kernels_[i] = compiler_->kernelFor(recording.launches[i]);
    }
}

bool Stage::isReady(Casting casting) const
{
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
        if (recording.launches[i].casting == casting && (!kernels_[i].valid() || !ocellus::isReady(kernels_[i])))
            return false;
    }
    return true;
}

} // namespace ocellus
