#pragma once

// Private to engine/cl: no other folder sees OpenCL.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "engine/core/error.h"

#include <vector>

namespace ocellus {

/// The usable devices of every platform, in the order of DeviceInfo::index.
const std::vector<cl::Device>& allDevices();

/// Throws an Error that says in plain words what a failed call means, and what to try.
[[noreturn]] void fail(const cl::Error& error);

/// Runs `calls`, and turns OpenCL's exceptions into ours.
template <typename Function>
decltype(auto) guarded(Function&& calls)
{
    try {
        return calls();
    } catch (const cl::Error& error) {
        fail(error);
    }
}

} // namespace ocellus
