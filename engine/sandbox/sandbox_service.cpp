#include "engine/sandbox/binary.h"
#include "engine/sandbox/sandbox.h"

namespace ocellus {

Message serveSandbox(Service service, Message& request)
{
    // A child serves one Sandbox, and so one device.
    const int index = request.take<int>();
    static GuardedDevice device(index);
    if (service == Service::BuildKernel)
        return Message::of(device.build(request.take<std::string>()));
    if (service == Service::ReadKernelCode) {
        const std::string binary = device.binaryOf(request.take<std::string>());
        return Message::of(KernelCode{assemblyIn(binary), digestOfCode(binary)});
    }

    const auto kernel = request.take<BoundKernel>();
    const auto run = request.take<KernelRun>();
    device.keepArraysOf(kernel);
    if (!run.picture.empty())
        device.setPicture(run.picture);
    KernelOutcome outcome;
    for (int repeat = 0; repeat < run.repeats; ++repeat)
        outcome.times.push_back(device.run(kernel, run.frame));
    if (run.wantsPixels)
        outcome.picture = device.output();
    return Message::of(outcome);
}

} // namespace ocellus
