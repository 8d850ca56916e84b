#include "engine/sandbox/binary.h"
#include "engine/sandbox/sandbox.h"

namespace ocellus::sandbox {

platform::IpcMessage serveSandbox(platform::ChildRequest service, platform::IpcMessage& request)
{
    // A child serves one Sandbox, and so one device.
    const int index = request.take<int>();
    static opencl::GuardedDevice device(index);
    if (service == platform::ChildRequest::BuildKernel)
        return platform::IpcMessage::of(device.build(request.take<std::string>()));
    if (service == platform::ChildRequest::ReadKernelCode) {
        const std::string binary = device.binaryOf(request.take<std::string>());
        return platform::IpcMessage::of(KernelCode{assemblyOf(binary), digestOfCode(binary)});
    }

    const auto kernel = request.take<BoundKernel>();
    const auto run = request.take<KernelRun>();
    device.uploadArrays(kernel);
    if (!run.image.empty())
        device.setImage(run.image);
    KernelRunResult outcome;
    for (int repeat = 0; repeat < run.repeats; ++repeat)
        outcome.times.push_back(device.run(kernel, run.frame));
    if (run.wantsPixels)
        outcome.image = device.output();
    return platform::IpcMessage::of(outcome);
}

} // namespace ocellus::sandbox
