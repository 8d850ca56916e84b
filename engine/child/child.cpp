#include "engine/child/child.h"

#include "engine/diagnostics/devices/device_speed.h"
#include "engine/diagnostics/devices/self_test.h"
#include "engine/opencl/driver_probe.h"
#include "engine/sandbox/sandbox.h"

namespace ocellus {
namespace {

IpcMessage answer(ChildRequest service, IpcMessage& request)
{
    switch (service) {
    case ChildRequest::ProbeDriver: {
        const auto vendorFile = request.take<std::string>();
        return IpcMessage::of(probeDriver(vendorFile, request.take<std::string>()));
    }
    case ChildRequest::TestDevice:
        return serveSelfTest(request);
    case ChildRequest::MeasureDeviceSpeed:
        return serveSpeedTest(request);
    default:
        return serveSandbox(service, request);
    }
}

} // namespace

void serveIfChild(int argc, char** argv)
{
    if (isChildProcess(argc, argv))
        runChildLoop(answer);
}

} // namespace ocellus
