#pragma once

// Private to engine/opencl: no other module includes the OpenCL headers.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "engine/base/error.h"
#include "engine/base/geometry.h"
#include "engine/opencl/recording.h"

#include <vector>

namespace ocellus::opencl {

/// The usable devices of every platform, in the order of DeviceInfo::index.
const std::vector<cl::Device>& allDevices();

/// A read-only, single-channel float image2d_t. Throws if the device does not support that format or size.
cl::Image2D makeFloatImage(const cl::Context& context, Size size);

inline cl::array<std::size_t, 3> regionOf(Size size)
{
    return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height), 1};
}

/// Sets all of the launch's arguments. `bufferOf(BufferId)` and `imageOf(ImageArgument)` return the memory objects.
void setArguments(cl::Kernel& kernel, const Launch& launch, int frame, auto bufferOf, auto imageOf)
{
    for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
        const Argument& argument = launch.arguments[i];
        if (const auto* scalar = std::get_if<Scalar>(&argument))
            kernel.setArg(i, scalar->bytes.size(), scalar->bytes.data());
        else if (const auto* id = std::get_if<BufferId>(&argument))
            kernel.setArg(i, bufferOf(*id));
        else if (const auto* image = std::get_if<ImageArgument>(&argument))
            kernel.setArg(i, imageOf(*image));
        else
            kernel.setArg(i, cl_int{frame});
    }
}

/// Throws an Error that explains the failed call to the user and suggests what to try.
[[noreturn]] void fail(const cl::Error& error);

/// Runs `calls`, converting cl::Error to Error.
template <typename Function>
decltype(auto) translateErrors(Function&& calls)
{
    try {
        return calls();
    } catch (const cl::Error& error) {
        fail(error);
    }
}

/// Like fail(), for a call that allocates memory.
[[noreturn]] void failToAllocate(const cl::Context& context, const cl::Error& error);

/// Like translateErrors(), for calls that create a buffer or first write to it, which is when some drivers allocate.
template <typename Function>
decltype(auto) translateAllocationErrors(const cl::Context& context, Function&& calls)
{
    try {
        return calls();
    } catch (const cl::Error& error) {
        failToAllocate(context, error);
    }
}

} // namespace ocellus::opencl
