#pragma once

#include "engine/platform/remote_function.h"
#include "engine/sandbox/sandbox.h"

// The worker's side of Sandbox. A worker serves one Sandbox, and so one device.

namespace ocellus::inline data {

void serialize(auto& archive, Size& size)
{
    archive(size.width, size.height);
}

void save(auto& archive, const Image& image)
{
    const Shape shape = image.empty() ? Shape() : image.shape();
    archive(shape.width, shape.height, shape.channels, image.type());
    if (shape.samples() > 0)
        archive(cereal::binary_data(image.bytes().data(), image.bytes().size()));
}

void load(auto& archive, Image& image)
{
    PixelFormat format;
    archive(format.shape.width, format.shape.height, format.shape.channels, format.type);
    image = format.bytes() > 0 ? Image(format.shape, format.type) : Image();
    if (!image.empty())
        archive(cereal::binary_data(image.bytes().data(), image.bytes().size()));
}

} // namespace ocellus::inline data

namespace ocellus::sandbox {

opencl::BuiltProgram buildProgram(int device, const std::string& source);
KernelCode readCode(int device, const std::string& source);
KernelRunResult runKernel(int device, const BoundKernel& kernel, const KernelRun& run);

constexpr platform::RemoteFunction buildInWorker{"build", buildProgram};
constexpr platform::RemoteFunction readCodeInWorker{"code", readCode};
constexpr platform::RemoteFunction runInWorker{"run", runKernel};

} // namespace ocellus::sandbox
