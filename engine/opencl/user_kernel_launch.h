#pragma once

#include "engine/opencl/recording.h"
#include "engine/pipeline/user_kernel.h"

namespace ocellus::opencl {

/// What a user's kernel runs on: one channel of an image, as float.
struct UserKernelTarget {
    BufferId in{}, out{};
    Size size;
    int channel = 0;
    std::vector<BufferId> arrays; ///< One per array argument, in order
};

/// The kernel's launch, with a value for each argument. It serves both a trusted kernel and one in the worker.
Launch launchOf(const BoundKernel& kernel, const UserKernelTarget& target);

} // namespace ocellus::opencl
