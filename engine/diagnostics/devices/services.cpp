#include "engine/diagnostics/devices/services.h"

namespace ocellus::devices {

platform::Services workerServices()
{
    return {driverProbeService(), selfTestService(), speedTestService()};
}

} // namespace ocellus::devices
