#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "engine/cl/device_info.h"
#include "engine/core/error.h"
#include "engine/core/text.h"

namespace ocellus::cli {

void devices(bool asJson)
{
    const std::vector<DeviceInfo> all = listDevices();
    const int automatic = chooseDevice(all, "auto").index;
    Json list = Json::array();
    std::string text;
    for (const DeviceInfo& device : all) {
        list.push_back({{"index", device.index},
                        {"name", device.name},
                        {"type", nameOf(device.type)},
                        {"vendor", device.vendor},
                        {"platform", device.platform},
                        {"driver", device.driver},
                        {"opencl-version", device.openclVersion},
                        {"compute-units", device.computeUnits},
                        {"memory", device.memory},
                        {"largest-allocation", device.largestAllocation},
                        {"local-memory", device.localMemory},
                        {"constant-memory", device.constantMemory},
                        {"largest-group", device.largestGroup}});
        text += fmt::format("{}: {} ({}){}\n   {}, driver {}\n   {} compute units, {}, of which {} in one piece\n",
                            device.index, device.name, nameOf(device.type),
                            device.index == automatic ? ", used by auto" : "", device.platform, device.driver,
                            device.computeUnits, describeBytes(device.memory), describeBytes(device.largestAllocation));
    }
    if (asJson)
        printJson(list);
    else
        print(text);
}

} // namespace ocellus::cli
