#include "engine/diagnostics/devices/device_discovery.h"

#include "engine/base/task_queue.h"
#include "engine/base/text.h"
#include "engine/diagnostics/devices/drivers.h"
#include "engine/diagnostics/devices/result_cache.h"
#include "engine/diagnostics/devices/self_test.h"
#include "engine/diagnostics/devices/services.h"
#include "engine/opencl/device_support.h"
#include "engine/platform/environment.h"
#include "engine/platform/files.h"
#include "engine/platform/remote_function.h"
#include "engine/platform/worker.h"

#include <algorithm>
#include <fstream>
#include <future>

namespace ocellus::devices {
namespace {

constexpr platform::RemoteFunction probeInWorker{"probe", opencl::probeDriver};

void probe(Driver& driver, ProbePolicy policy)
{
    if (driver.library.empty())
        return;
    const std::string key =
        environmentCacheKey() + driver.vendorFile + driver.library + platform::fileStampOf(driver.library);
    std::optional<std::string> answer = policy == ProbePolicy::Always ? std::nullopt : loadCachedResult(key);
    try {
        if (!answer || answer->empty()) {
            storeCachedResult(key, {}); // An earlier success must not outlive a failure.
            platform::Worker worker;
            answer = platform::toBytes(probeInWorker(worker, {probeTimeout()}, driver.vendorFile, driver.library));
            storeCachedResult(key, *answer);
        }
        driver.probe = platform::fromBytes<opencl::DriverProbe>(*answer);
    } catch (const platform::WorkerError& failure) {
        driver.probeFailure = failure.what();
    }
}

std::string describeFailure(const Driver& driver)
{
    if (driver.vendorFile.empty())
        return fmt::format("An OpenCL driver {} as it started, so OpenCL cannot be used. Update the graphics drivers.",
                           driver.probeFailure);
    return fmt::format("The OpenCL driver {} {} as it started, and is left out. Update it, or remove {}.",
                       driver.library, driver.probeFailure, driver.vendorFile);
}

/// The ICD loader loads every driver that it finds, so point it at a folder without the failed ones. Child processes
/// inherit this.
void hideFailedDrivers(const std::vector<Driver>& drivers)
{
    static const platform::TemporaryFolder folder;
    for (const Driver& driver : drivers) {
        if (driver.probeFailure.empty() && !driver.library.empty())
            std::ofstream(folder.pathOf(fmt::format("{}.icd", &driver - drivers.data()))) << driver.library << '\n';
    }
    platform::setEnvironmentVariable("OCL_ICD_VENDORS", folder.path());
}

/// The best `wanted` devices that pass the self-test.
std::vector<opencl::DeviceInfo> workingDevices(std::span<const opencl::DeviceInfo> devices, std::size_t wanted,
                                               std::vector<std::string>& warnings)
{
    std::vector<opencl::DeviceInfo> working;
    for (const opencl::DeviceInfo& device : opencl::chooseDevices(devices, "all")) {
        if (working.size() == wanted)
            break;
        if (const std::optional<FamilyResult> failure = knownFailureOf(device))
            warnings.push_back(describeSkippedDevice(device, *failure));
        else
            working.push_back(device);
    }
    if (working.empty())
        throw noDevicePassed(warnings);
    return working;
}

/// No warning is needed if another GPU is used, as when one card has two drivers.
void warnOfUnsupportedGpus(const DeviceDiscovery& discovery, DeviceChoice& choice)
{
    if (choice.devices.front().type == opencl::DeviceType::Gpu)
        return;
    for (const opencl::DeviceInfo& device : discovery.devices) {
        if (const std::string reason = opencl::unsupportedReasonOf(device);
            device.type == opencl::DeviceType::Gpu && !reason.empty())
            choice.warnings.push_back(fmt::format("{} is skipped, since {}", device.label, reason));
    }
}

} // namespace

platform::Services::value_type driverProbeService()
{
    return probeInWorker.service();
}

DeviceDiscovery discoverDevices(ProbePolicy policy)
{
    std::vector<Driver> drivers = listDrivers();
    TaskQueue probing(static_cast<int>(drivers.size()));
    std::vector<std::future<void>> probes;
    probes.reserve(drivers.size());
    for (Driver& driver : drivers)
        probes.push_back(probing.run([&driver, policy] { probe(driver, policy); }));
    DeviceDiscovery discovery;
    for (std::size_t i = 0; i < drivers.size(); ++i) {
        probes[i].get();
        if (!drivers[i].probeFailure.empty())
            discovery.warnings.push_back(describeFailure(drivers[i]));
    }
    const platform::GpuDriverState machine = platform::GpuDriverState::read();
    const std::array advice{explainMissingDevices(drivers, machine, false),
                            explainMissingDevices(drivers, machine, true)};
    if (!discovery.warnings.empty() && !platform::systemVendorFolder())
        return discovery;
    if (!discovery.warnings.empty())
        hideFailedDrivers(drivers);
    discovery.devices = opencl::listDevices();
    if (std::ranges::count(discovery.devices, opencl::DeviceType::Gpu, &opencl::DeviceInfo::type) == 0)
        discovery.advice = advice.at(discovery.devices.empty() ? 1 : 0);
    return discovery;
}

DeviceChoice chooseWorkingDevices(const DeviceDiscovery& discovery, std::string_view spec)
{
    DeviceChoice choice{.warnings = discovery.warnings};
    try {
        choice.devices = opencl::chooseDevices(discovery.devices, spec);
    } catch (const Error& error) {
        throw Error(error.kind(), "{}{}{}", error.what(), asLines(discovery.warnings), asLines(discovery.advice));
    }
    if (const std::string word = toLower(trimmed(spec)); word == "auto" || word == "all") {
        choice.devices = workingDevices(discovery.devices, choice.devices.size(), choice.warnings);
        warnOfUnsupportedGpus(discovery, choice);
    } else {
        for (const opencl::DeviceInfo& device : choice.devices) {
            if (const std::optional<FamilyResult> failure = knownFailureOf(device))
                choice.warnings.push_back(warningForNamedDevice(device, *failure));
        }
    }
    return choice;
}

std::string asLines(std::span<const std::string> lines)
{
    std::string text;
    for (const std::string& line : lines)
        text += "\n" + line;
    return text;
}

} // namespace ocellus::devices
