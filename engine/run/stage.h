#pragma once

#include "engine/run/compiler.h"

namespace ocellus {

/// A recording with what it takes to play it on one device.
class Stage {
public:
    /// A preview does not wait for specialised kernels, since a slider would call for new ones at every move.
    enum class Use { Preview, Run };

    Stage(Recording recorded, Compiler& compiler);

    /// Has the compiler start on what such a use needs.
    void prepare(Use use) const;
    bool isCompiled(Use use) const;

    /// Which of the two forms of its work to play now.
    KernelVariant readyVariant() const
    {
        return isReady(KernelVariant::Specialised) ? KernelVariant::Specialised : KernelVariant::Generic;
    }

    const Kernel& kernelOf(std::size_t launch) const { return kernels_[launch].get(); }

    Recording recording;

    /// By BufferId. The first flight uploads them, and they are dropped when memory is short.
    mutable std::vector<DeviceBuffer> constants;

private:
    void request(KernelVariant variant) const;
    bool isReady(KernelVariant variant) const;

    Compiler* compiler_;
    mutable std::vector<std::shared_future<Kernel>> kernels_; ///< One for each launch; empty until it is requested
    mutable bool wasPrepared_ = false;
};

} // namespace ocellus
