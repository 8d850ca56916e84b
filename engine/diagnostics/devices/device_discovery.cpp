#include "engine/diagnostics/devices/device_discovery.h"

#include "engine/base/text.h"
#include "engine/diagnostics/devices/drivers.h"
#include "engine/diagnostics/devices/result_cache.h"
#include "engine/diagnostics/devices/self_test.h"
#include "engine/opencl/device_support.h"
#include "engine/platform/child_process.h"
#include "engine/platform/files.h"

#include <QTemporaryDir>

#include <unistd.h>

#include <fstream>
#include <future>
#include <list>

namespace ocellus::devices {
namespace {

void probe(Driver& driver, ProbePolicy policy)
{
    if (driver.library.empty())
        return;
    const std::string key =
        environmentCacheKey() + driver.vendorFile + driver.library + platform::fileStampOf(driver.library);
    std::optional<platform::IpcMessage> answer = policy == ProbePolicy::Always ? std::nullopt : loadCachedResult(key);
    try {
        if (!answer || answer->bytes().empty()) {
            storeCachedResult(key, {}); // An earlier success must not outlive a failure.
            answer = platform::ChildProcess().call(
                platform::IpcMessage::of(platform::ChildRequest::ProbeDriver, driver.vendorFile, driver.library),
                {probeTimeout()});
            storeCachedResult(key, *answer);
        }
        driver.probe = answer->take<opencl::DriverProbe>();
    } catch (const platform::ChildProcessError& childError) {
        driver.probeFailure = childError.what();
    }
}

/// Replaces setenv(), which may free `environ` while another thread reads it. This leaves the old array intact. The new
/// one is never freed, since libraries still read it after static objects are destroyed.
void setVariable(const std::string& name, const std::string& value)
{
    static auto& texts = *new std::list<std::string>;
    static auto& lists = *new std::list<std::vector<char*>>;
    std::vector<char*>& list = lists.emplace_back(1, texts.emplace_back(name + "=" + value).data());
    for (char** entry = environ; *entry; ++entry) {
        if (!std::string_view(*entry).starts_with(name + "="))
            list.push_back(*entry);
    }
    list.push_back(nullptr);
    environ = list.data();
}

/// The ICD loader loads every driver that it finds, so point it at a folder without the failed ones. Child processes
/// inherit this.
void hideFailedDrivers(const std::vector<Driver>& drivers)
{
    static const QTemporaryDir folder;
    if (!folder.isValid())
        throw Error(ErrorKind::Device, "An OpenCL driver fails, and no temporary folder can be made to leave it out");
    for (const Driver& driver : drivers) {
        if (driver.probeFailure.empty() && !driver.library.empty())
            std::ofstream(folder.filePath(QString::number(&driver - drivers.data()) + ".icd").toStdString())
                << driver.library << '\n';
    }
    setVariable("OCL_ICD_VENDORS", folder.path().toStdString());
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

DeviceDiscovery discoverDevices(ProbePolicy policy)
{
    std::vector<Driver> drivers = listDrivers();
    std::vector<std::future<void>> probes;
    probes.reserve(drivers.size());
    for (Driver& driver : drivers)
        probes.push_back(std::async(std::launch::async, probe, std::ref(driver), policy));
    DeviceDiscovery discovery;
    for (std::size_t i = 0; i < drivers.size(); ++i) {
        probes[i].get();
        if (!drivers[i].probeFailure.empty())
            discovery.warnings.push_back(
                fmt::format("The OpenCL driver {} {} as it started, and is left out. Update it, or remove {}.",
                            drivers[i].library, drivers[i].probeFailure, drivers[i].vendorFile));
    }
    const SystemInfo machine = SystemInfo::under("/");
    const std::array advice{explainMissingDevices(drivers, machine, false),
                            explainMissingDevices(drivers, machine, true)};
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
