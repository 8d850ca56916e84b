#pragma once

#include "engine/plan/compiler.h"

namespace ocellus::plan {

/// A Recording together with its compiled kernels and constant buffers on one device.
class Stage {
public:
    /// A preview does not wait for specialised kernels, since every move of a slider would need new ones.
    enum class Use { Preview, Run };

    Stage(opencl::Recording recorded, Compiler& compiler);

    /// Starts compiling the kernels that `use` needs.
    void prepare(Use use) const;
    bool isCompiled(Use use) const;

    /// The kernel variant to launch now.
    opencl::KernelVariant readyVariant() const
    {
        return isReady(opencl::KernelVariant::Specialised) ? opencl::KernelVariant::Specialised
                                                           : opencl::KernelVariant::Generic;
    }

    const opencl::Kernel& kernelOf(std::size_t launch) const { return kernels_[launch].get(); }

    opencl::Recording recording;

    /// Indexed by BufferId. Uploaded on first use, and freed when memory is short.
    mutable std::vector<opencl::DeviceBuffer> constants;

private:
    void request(opencl::KernelVariant variant) const;
    bool isReady(opencl::KernelVariant variant) const;

    Compiler* compiler_;
    mutable std::vector<std::shared_future<opencl::Kernel>> kernels_; ///< One per launch; invalid until requested
    mutable bool wasPrepared_ = false;
};

} // namespace ocellus::plan
