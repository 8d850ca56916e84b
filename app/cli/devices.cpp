#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/json.h"
#include "engine/base/text.h"
#include "engine/diagnostics/devices/device_discovery.h"
#include "engine/diagnostics/devices/device_speed.h"
#include "engine/diagnostics/devices/self_test.h"
#include "engine/opencl/device_support.h"

namespace ocellus::cli {
namespace {

struct Entry {
    opencl::DeviceInfo device;
    std::optional<devices::DeviceSpeed> speed;
    std::vector<devices::FamilyResult> tests;

    bool hasFailed() const
    {
        return std::ranges::any_of(tests, [](const devices::FamilyResult& test) { return !test.fault.empty(); });
    }
};

Json toJson(const Entry& entry)
{
    const auto& [device, speed, tests] = entry;
    Json families = Json::array();
    for (const devices::FamilyResult& test : tests)
        families.push_back({{"family", test.family}, {"passed", test.fault.empty()}, {"fault", test.fault}});
    return {{"index", device.index},
            {"name", device.name},
            {"type", nameOf(device.type)},
            {"vendor", device.vendor},
            {"platform", device.platform},
            {"driver", device.driver},
            {"opencl-version", device.openclVersion},
            {"supported", opencl::unsupportedReasonOf(device).empty()},
            {"compute-units", device.computeUnits},
            {"clock-mhz", device.clockMegahertz},
            {"memory", device.memory},
            {"largest-allocation", device.maxAllocation},
            {"local-memory", device.localMemory},
            {"constant-memory", device.constantMemory},
            {"largest-group", device.maxGroupSize},
            {"images", device.hasImages},
            {"extensions", device.extensions},
            {"bandwidth-gb-per-s", speed ? Json(speed->bytesPerSecond / 1e9) : Json()},
            {"launch-us", speed ? Json(speed->launchSeconds * 1e6) : Json()},
            {"self-test", tests.empty() ? Json() : Json{{"passed", !entry.hasFailed()}, {"families", families}}}};
}

std::string toText(const Entry& entry, bool isAutomatic)
{
    const auto& [device, speed, tests] = entry;
    std::string text =
        fmt::format("{}: {} ({}){}\n   {}, driver {}\n   {} compute units, {}, largest allocation {}\n", device.index,
                    device.name, nameOf(device.type), isAutomatic ? ", used by auto" : "", device.platform,
                    device.driver, device.computeUnits, formatBytes(device.memory), formatBytes(device.maxAllocation));
    if (const std::string reason = opencl::unsupportedReasonOf(device); !reason.empty())
        text += fmt::format("   It cannot be used: {}\n", reason);
    if (speed)
        text += fmt::format("   Bandwidth {:.0f} GB/s; a launch takes {:.0f} µs\n", speed->bytesPerSecond / 1e9,
                            speed->launchSeconds * 1e6);
    if (!tests.empty() && !entry.hasFailed())
        text += fmt::format("   Self-test: all {} families of kernels passed\n", tests.size());
    for (const devices::FamilyResult& test : tests)
        text += test.fault.empty() ? "" : fmt::format("   Self-test failed in {}\n", test.describe());
    return text;
}

Entry testAndMeasure(const opencl::DeviceInfo& device, bool tests, Console& console, const std::stop_token& stop)
{
    if (!opencl::unsupportedReasonOf(device).empty())
        return {device};
    Entry entry{device, tests ? std::nullopt : devices::cachedSpeedOf(device)};
    if (tests) {
        int done = 0;
        devices::runSelfTest(
            device,
            [&](const devices::FamilyResult& /*result*/) {
                console.showProgress("Testing " + device.label, ++done, static_cast<int>(devices::countFamilies()));
            },
            stop);
    }
    entry.tests = devices::lastSelfTestOf(device);
    try {
        if (!entry.speed && !entry.hasFailed() && !stop.stop_requested())
            entry.speed = devices::measureSpeed(device, stop);
    } catch (const Error& error) {
        console.warn(fmt::format("{} could not be measured: {}", device.label, error.what()));
    }
    return entry;
}

} // namespace

void devices(bool asJson, bool tests, const std::stop_token& stop)
{
    Console console;
    const devices::DeviceDiscovery discovery = devices::discoverDevices(devices::ProbePolicy::Always);
    std::vector<Entry> entries;
    entries.reserve(discovery.devices.size());
    for (const opencl::DeviceInfo& device : discovery.devices)
        entries.push_back(testAndMeasure(device, tests, console, stop));
    if (stop.stop_requested())
        return;

    // List the devices even if none of them works.
    devices::DeviceChoice automatic;
    try {
        automatic = devices::chooseWorkingDevices(discovery, "auto");
    } catch (const Error& error) {
        if (entries.empty())
            throw;
        automatic.warnings = {error.what()};
    }
    for (const std::string& warning : automatic.warnings)
        console.warn(warning);
    for (const std::string& line : discovery.advice)
        console.info(line);

    Json list = Json::array();
    std::string text;
    for (const Entry& entry : entries) {
        list.push_back(toJson(entry));
        text +=
            toText(entry, std::ranges::count(automatic.devices, entry.device.index, &opencl::DeviceInfo::index) > 0);
    }
    if (asJson)
        printJson(list);
    else
        print(text);
    if (const auto failed = std::ranges::count_if(entries, &Entry::hasFailed); tests && failed > 0)
        throw Error(ErrorKind::Device,
                    "{} of {} OpenCL devices failed the self-test. Update the driver, or use another device.", failed,
                    entries.size());
}

} // namespace ocellus::cli
