#pragma once

// Private to engine/cl: no other folder sees OpenCL.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "engine/core/error.h"
#include "engine/core/geometry.h"

#include <vector>

namespace ocellus {

/// The usable devices of every platform, in the order of DeviceInfo::index.
const std::vector<cl::Device>& allDevices();

/// A read-only image2d_t of one float a pixel. Throws if the device has none, or none so large.
cl::Image2D makeFloatImage(const cl::Context& context, Size size);

inline cl::array<std::size_t, 3> regionOf(Size size)
{
    return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height), 1};
}

/// Throws an Error that says in plain words what a failed call means, and what to try.
[[noreturn]] void fail(const cl::Error& error);

/// Runs `calls`, and turns OpenCL's exceptions into ours.
template <typename Function>
decltype(auto) translateErrors(Function&& calls)
{
    try {
        return calls();
    } catch (const cl::Error& error) {
        fail(error);
    }
}

/// As fail(), for a call that takes memory.
[[noreturn]] void failToAllocate(const cl::Context& context, const cl::Error& error);

/// As guarded(), for calls that make a buffer or write to it first, which is when some drivers find its memory.
template <typename Function>
decltype(auto) translateAllocationErrors(const cl::Context& context, Function&& calls)
{
    try {
        return calls();
    } catch (const cl::Error& error) {
        failToAllocate(context, error);
    }
}

} // namespace ocellus
