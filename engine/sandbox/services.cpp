#include "engine/sandbox/services.h"

#include "engine/sandbox/binary.h"

namespace ocellus::sandbox {
namespace {

opencl::GuardedDevice& guardedDevice(int index)
{
    static opencl::GuardedDevice device(index);
    return device;
}

} // namespace

opencl::BuiltProgram buildProgram(int device, const std::string& source)
{
    return guardedDevice(device).build(source);
}

KernelCode readCode(int device, const std::string& source)
{
    const std::string binary = guardedDevice(device).binaryOf(source);
    return {assemblyOf(binary), digestOfCode(binary)};
}

KernelRunResult runKernel(int device, const BoundKernel& kernel, const KernelRun& run)
{
    opencl::GuardedDevice& guarded = guardedDevice(device);
    guarded.uploadArrays(kernel);
    if (!run.image.empty())
        guarded.setImage(run.image);
    KernelRunResult outcome;
    for (int repeat = 0; repeat < run.repeats; ++repeat)
        outcome.times.push_back(guarded.run(kernel, run.frame));
    if (run.wantsPixels)
        outcome.image = guarded.output();
    return outcome;
}

platform::Services workerServices()
{
    return {buildInWorker.service(), readCodeInWorker.service(), runInWorker.service()};
}

} // namespace ocellus::sandbox
