#include "engine/sandbox/binary.h"
#include "engine/sandbox/sandbox.h"

namespace ocellus {

IpcMessage serveSandbox(ChildRequest service, IpcMessage& request)
{
    // A child serves one Sandbox, and so one device.
    const int index = request.take<int>();
    static GuardedDevice device(index);
    if (service == ChildRequest::BuildKernel)
        return IpcMessage::of(device.build(request.take<std::string>()));
    if (service == ChildRequest::ReadKernelCode) {
        const std::string binary = device.binaryOf(request.take<std::string>());
        return IpcMessage::of(KernelCode{assemblyOf(binary), digestOfCode(binary)});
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
    return IpcMessage::of(outcome);
}

} // namespace ocellus
