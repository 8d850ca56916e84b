#include "engine/diagnostics/devices/first_run.h"

#include "engine/base/text.h"
#include "engine/diagnostics/devices/self_test.h"

namespace ocellus::devices {

std::optional<DeviceChoice> chooseTestedDevices(DeviceDiscovery discovery, std::string_view spec,
                                                const std::set<std::size_t>& families, const std::stop_token& stop,
                                                const std::function<void(int, int)>& onProgress)
{
    const std::string word = toLower(trimmed(spec));
    const bool isAutomatic = word == "auto" || word == "all";
    DeviceChoice choice = chooseWorkingDevices(discovery, spec);
    std::vector<opencl::DeviceInfo> skipped;
    for (const opencl::DeviceInfo& device : choice.devices) {
        const std::optional<FamilyResult> failure = testUntestedFamilies(device, families, stop, onProgress);
        if (stop.stop_requested())
            return std::nullopt;
        if (!failure)
            continue;
        if (failure->isInconclusive) {
            choice.warnings.push_back(
                fmt::format("{} could not be self-tested: {}", device.label, failure->describe()));
        } else if (isAutomatic) {
            discovery.warnings.push_back(describeSkippedDevice(device, *failure));
            skipped.push_back(device);
        } else {
            choice.warnings.push_back(warningForNamedDevice(device, *failure));
        }
    }
    if (skipped.empty())
        return choice;
    for (const opencl::DeviceInfo& failed : skipped)
        std::erase_if(discovery.devices,
                      [&](const opencl::DeviceInfo& device) { return device.index == failed.index; });
    if (discovery.devices.empty())
        throw noDevicePassed(discovery.warnings);
    return chooseTestedDevices(std::move(discovery), spec, families, stop, onProgress);
}

} // namespace ocellus::devices
