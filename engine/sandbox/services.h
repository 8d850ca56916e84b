#pragma once

#include "engine/io/image_archive.h"
#include "engine/sandbox/sandbox.h"

// The worker's side of Sandbox. A worker serves one Sandbox, and so one device.

namespace ocellus::inline data {

void serialize(auto& archive, Size& size)
{
    archive(size.width, size.height);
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
