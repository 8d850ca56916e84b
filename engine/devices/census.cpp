#include "engine/devices/census.h"

#include "engine/cl/device_support.h"
#include "engine/core/child_process.h"
#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/devices/drivers.h"
#include "engine/devices/records.h"
#include "engine/devices/self_test.h"

#include <QTemporaryDir>

#include <unistd.h>

#include <fstream>
#include <future>
#include <list>

namespace ocellus {
namespace {

void probe(Driver& driver, Probing probing)
{
    if (driver.library.empty())
        return;
    const std::string key = keyOfCircumstances() + driver.vendorFile + driver.library + stampOf(driver.library);
    std::optional<Message> answer = probing == Probing::Afresh ? std::nullopt : recall(key);
    try {
        if (!answer || answer->bytes().empty()) {
            remember(key, {}); // An earlier success must not outlive a failure.
            answer = ChildProcess().ask(Message::of(Service::ProbeDriver, driver.vendorFile, driver.library),
                                        {probeLimit()});
            remember(key, *answer);
        }
        driver.probe = answer->take<DriverProbe>();
    } catch (const ChildLost& lost) {
        driver.mishap = lost.what();
    }
}

/// setenv may free the list while another thread reads it. This leaves the old one where it is. The new one
/// is never freed, since libraries still read it after static objects are destroyed.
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

/// The loader would load every driver that it finds, so it is shown a folder without the bad ones. Children inherit
/// that.
void hideBadOnes(const std::vector<Driver>& drivers)
{
    static const QTemporaryDir folder;
    if (!folder.isValid())
        throw Error(Fault::Device, "An OpenCL driver fails, and no temporary folder can be made to leave it out");
    for (const Driver& driver : drivers) {
        if (driver.mishap.empty() && !driver.library.empty())
            std::ofstream(folder.filePath(QString::number(&driver - drivers.data()) + ".icd").toStdString())
                << driver.library << '\n';
    }
    setVariable("OCL_ICD_VENDORS", folder.path().toStdString());
}

/// The best that pass, and no more than are wanted.
std::vector<DeviceInfo> soundOnes(std::span<const DeviceInfo> devices, std::size_t wanted,
                                  std::vector<std::string>& warnings)
{
    std::vector<DeviceInfo> sound;
    for (const DeviceInfo& device : chooseDevices(devices, "all")) {
        if (sound.size() == wanted)
            break;
        if (const std::optional<FamilyResult> failure = knownFaultOf(device))
            warnings.push_back(describePassedOver(device, *failure));
        else
            sound.push_back(device);
    }
    if (sound.empty())
        throw noDevicePassed(warnings);
    return sound;
}

/// Where another GPU does the work, as when one card has two drivers, they are not worth a warning.
void warnOfUnsupportedGpus(const Census& census, DeviceChoice& choice)
{
    if (choice.devices.front().type == DeviceType::Gpu)
        return;
    for (const DeviceInfo& device : census.devices) {
        if (const std::string reason = unsupportedReasonOf(device); device.type == DeviceType::Gpu && !reason.empty())
            choice.warnings.push_back(fmt::format("{} is passed over, since {}", device.label, reason));
    }
}

} // namespace

Census takeCensus(Probing probing)
{
    std::vector<Driver> drivers = listDrivers();
    std::vector<std::future<void>> probes;
    probes.reserve(drivers.size());
    for (Driver& driver : drivers)
        probes.push_back(std::async(std::launch::async, probe, std::ref(driver), probing));
    Census census;
    for (std::size_t i = 0; i < drivers.size(); ++i) {
        probes[i].get();
        if (!drivers[i].mishap.empty())
            census.warnings.push_back(
                fmt::format("The OpenCL driver {} {} as it started, and is left out. Update it, or remove {}.",
                            drivers[i].library, drivers[i].mishap, drivers[i].vendorFile));
    }
    const MachineFacts machine = MachineFacts::under("/");
    const std::array advice{explainMissingDevices(drivers, machine, false),
                            explainMissingDevices(drivers, machine, true)};
    if (!census.warnings.empty())
        hideBadOnes(drivers);
    census.devices = listDevices();
    if (std::ranges::count(census.devices, DeviceType::Gpu, &DeviceInfo::type) == 0)
        census.advice = advice.at(census.devices.empty() ? 1 : 0);
    return census;
}

DeviceChoice chooseSoundDevices(const Census& census, std::string_view spec)
{
    DeviceChoice choice{.warnings = census.warnings};
    try {
        choice.devices = chooseDevices(census.devices, spec);
    } catch (const Error& error) {
        throw Error(error.fault(), "{}{}{}", error.what(), asLines(census.warnings), asLines(census.advice));
    }
    if (const std::string word = lowered(trimmed(spec)); word == "auto" || word == "all") {
        choice.devices = soundOnes(census.devices, choice.devices.size(), choice.warnings);
        warnOfUnsupportedGpus(census, choice);
    } else {
        for (const DeviceInfo& device : choice.devices) {
            if (const std::optional<FamilyResult> failure = knownFaultOf(device))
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

} // namespace ocellus
