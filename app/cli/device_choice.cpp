#include "app/cli/device_choice.h"

#include "app/cli/console.h"
#include "engine/base/error.h"
#include "engine/diagnostics/devices/device_discovery.h"

namespace ocellus::cli {

opencl::DeviceInfo chooseOneDevice(std::string_view spec)
{
    const devices::DeviceDiscovery discovery = devices::discoverDevices();
    const devices::DeviceChoice choice = devices::chooseWorkingDevices(discovery, spec);
    for (const std::string& warning : choice.warnings)
        Console().warn(warning);
    if (choice.devices.size() > 1)
        throw Error(ErrorKind::Usage, "--device: this command uses one device. \"ocellus-cli devices\" lists them.");
    return choice.devices.front();
}

} // namespace ocellus::cli
