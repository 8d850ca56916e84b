#include "app/cli/device_choice.h"

#include "app/cli/console.h"
#include "engine/core/error.h"
#include "engine/devices/census.h"

namespace ocellus::cli {

DeviceInfo oneDeviceFor(std::string_view spec)
{
    const Census census = takeCensus();
    const DeviceChoice choice = chooseSoundDevices(census, spec);
    for (const std::string& warning : choice.warnings)
        Console().warn(warning);
    if (choice.devices.size() > 1)
        throw Error(Fault::Usage, "--device: this command uses one device. \"ocellus-cli devices\" lists them.");
    return choice.devices.front();
}

} // namespace ocellus::cli
