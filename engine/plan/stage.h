#pragma once

#include "engine/plan/compiler.h"

namespace ocellus {

/// A Recording together with its compiled kernels and constant buffers on one device.
class Stage {
public:
    /// A preview does not wait for specialised kernels, since every move of a slider would need new ones.
    enum class Use { Preview, Run };

    Stage(Recording recorded, Compiler& compiler);

    /// Starts compiling the kernels that `use` needs.
    void prepare(Use use) const;
    bool isCompiled(Use use) const;

    /// The kernel variant to launch now.
    KernelVariant readyVariant() const
    {
        return isReady(KernelVariant::Specialised) ? KernelVariant::Specialised : KernelVariant::Generic;
    }

    const Kernel& kernelOf(std::size_t launch) const { return kernels_[launch].get(); }

    Recording recording;

    /// Indexed by BufferId. Uploaded on first use, and freed when memory is short.
    mutable std::vector<DeviceBuffer> constants;

private:
    void request(KernelVariant variant) const;
    bool isReady(KernelVariant variant) const;

    Compiler* compiler_;
    mutable std::vector<std::shared_future<Kernel>> kernels_; ///< One per launch; invalid until requested
    mutable bool wasPrepared_ = false;
};

} // namespace ocellus
