#include "engine/child/child.h"

#include "engine/cl/driver_probe.h"
#include "engine/devices/gauge.h"
#include "engine/devices/self_test.h"
#include "engine/sandbox/sandbox.h"

namespace ocellus {
namespace {

Message answer(Service service, Message& request)
{
    switch (service) {
    case Service::ProbeDriver: {
        const auto vendorFile = request.take<std::string>();
        return Message::of(probeDriver(vendorFile, request.take<std::string>()));
    }
    case Service::TestDevice:
        return serveSelfTest(request);
    case Service::GaugeDevice:
        return serveGauge(request);
    default:
        return serveSandbox(service, request);
    }
}

} // namespace

void serveIfChild(int argc, char** argv)
{
    if (isChildProcess(argc, argv))
        serveParent(answer);
}

} // namespace ocellus
