#include "engine/child/child.h"

#include "engine/diagnostics/devices/device_speed.h"
#include "engine/diagnostics/devices/self_test.h"
#include "engine/opencl/driver_probe.h"
#include "engine/sandbox/sandbox.h"

namespace ocellus::child {
namespace {

platform::IpcMessage answer(platform::ChildRequest service, platform::IpcMessage& request)
{
    switch (service) {
    case platform::ChildRequest::ProbeDriver: {
        const auto vendorFile = request.take<std::string>();
        return platform::IpcMessage::of(opencl::probeDriver(vendorFile, request.take<std::string>()));
    }
    case platform::ChildRequest::TestDevice:
        return devices::serveSelfTest(request);
    case platform::ChildRequest::MeasureDeviceSpeed:
        return devices::serveSpeedTest(request);
    default:
        return sandbox::serveSandbox(service, request);
    }
}

} // namespace

void serveIfChild(int argc, char** argv)
{
    if (platform::isChildProcess(argc, argv))
        platform::runChildLoop(answer);
}

} // namespace ocellus::child
