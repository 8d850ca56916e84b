#include "engine/diagnostics/devices/drivers.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/platform/environment.h"
#include "engine/platform/files.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace ocellus::devices {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name)
{
    return platform::environmentVariable(name).value_or("");
}

/// Sorted. Empty if the folder cannot be read.
std::vector<fs::path> entriesOf(const fs::path& folder)
{
    std::error_code unreadable;
    std::vector<fs::path> paths(fs::directory_iterator(folder, unreadable), {});
    std::ranges::sort(paths);
    return paths;
}

std::string defaultVendorFolder()
{
    return variable("OPENCL_VENDOR_PATH").empty() ? platform::systemVendorFolder().value()
                                                  : variable("OPENCL_VENDOR_PATH");
}

std::string vendorFolder()
{
    return variable("OCL_ICD_VENDORS").empty() ? defaultVendorFolder() : variable("OCL_ICD_VENDORS");
}

Driver driverIn(const std::string& vendorFile)
{
    try {
        const std::string text = platform::InputFile(vendorFile).head(4096);
        return {absolutePath(vendorFile), text.substr(0, text.find('\n'))};
    } catch (const Error& error) {
        return {.vendorFile = vendorFile, .probe = {.loadError = error.what()}};
    }
}

std::string explain(const Driver& driver, bool hasNoDevice)
{
    if (!driver.probe.loadError.empty() || driver.library.empty())
        return fmt::format("{} names a library that is missing or cannot be loaded ({}). Install that driver again, or "
                           "remove the file.",
                           driver.vendorFile, driver.probe.loadError.empty() ? "it is empty" : driver.probe.loadError);
    if (!hasNoDevice || !driver.probeFailure.empty())
        return "";
    if (driver.probe.isHidden)
        return fmt::format("{} works, but {} is no OpenCL loader that finds it. Install ocl-icd-libopencl1, and take "
                           "other copies off the library path.",
                           driver.library, driver.probe.loader);
    return fmt::format(
        "{} loads, but finds no hardware that it can drive.{}", driver.library,
        driver.library.find("Rusticl") == std::string::npos ? "" : " It needs RUSTICL_ENABLE to name a driver.");
}

} // namespace

std::vector<Driver> listDrivers()
{
    if (!platform::systemVendorFolder()) {
        const std::optional<std::string> loader = platform::loadOpenClLoader();
        return loader ? std::vector{Driver{.library = *loader}} : std::vector<Driver>();
    }
    // OCL_ICD_VENDORS may name a folder, a single vendor file or a single library.
    const std::string location = vendorFolder();
    std::error_code ignored;
    if (!variable("OCL_ICD_VENDORS").empty() && !fs::is_directory(location, ignored)) {
        if (!location.ends_with(".icd"))
            return {{location, location}};
        const std::string inDefaultFolder = joinPath(defaultVendorFolder(), location);
        return {
            driverIn(folderOf(location).empty() && fs::exists(inDefaultFolder, ignored) ? inDefaultFolder : location)};
    }
    std::vector<Driver> drivers;
    for (const fs::path& file : entriesOf(location)) {
        if (file.extension() == ".icd")
            drivers.push_back(driverIn(file.string()));
    }
    return drivers;
}

std::chrono::duration<double> probeTimeout()
{
    constexpr double defaultSeconds = 30;
    return std::chrono::duration<double>(parseNumber(variable("OCELLUS_PROBE_SECONDS")).value_or(defaultSeconds));
}

std::vector<std::string> explainMissingDevices(const std::vector<Driver>& drivers,
                                               const platform::GpuDriverState& machine, bool hasNoDevice)
{
    if (!platform::systemVendorFolder())
        return adviseOnDrivers(machine.adapters);
    std::vector<std::string> causes;
    if (drivers.empty())
        causes.push_back(
            fmt::format("There is no vendor file (*.icd) in {}, so no OpenCL driver is registered.", vendorFolder()));
    for (const Driver& driver : drivers) {
        if (const std::string cause = explain(driver, hasNoDevice); !cause.empty())
            causes.push_back(cause);
    }
    const auto isNvidias = [](const Driver& driver) { return driver.library.find("nvidia") != std::string::npos; };
    if (machine.hasNvidiaDriver && std::ranges::none_of(drivers, isNvidias))
        causes.push_back(
            fmt::format("NVIDIA's driver is running, but no vendor file names it. Install nvidia-opencl-icd, or write "
                        "the line libnvidia-opencl.so.1 to {}/nvidia.icd.",
                        vendorFolder()));
    for (const std::string& node : machine.forbiddenNodes)
        causes.push_back(
            fmt::format("You have no permission on {}. Join its group, usually render, and log in again.", node));
    return causes;
}

std::vector<std::string> adviseOnDrivers(std::span<const platform::GraphicsAdapter> adapters)
{
    static const std::map<std::uint16_t, std::string_view> driverOfPciVendor{
        {0x10DE, "NVIDIA's driver, from nvidia.com/drivers"},
        {0x1002, "AMD Software, from amd.com/support"},
        {0x8086, "Intel's graphics driver, from intel.com/support"}};
    std::vector<std::string> advice;
    for (const platform::GraphicsAdapter& adapter : adapters) {
        if (const auto driver = driverOfPciVendor.find(adapter.pciVendor); driver != driverOfPciVendor.end())
            advice.push_back(fmt::format("For this computer's {}, install {}.", adapter.name, driver->second));
    }
    return advice;
}

} // namespace ocellus::devices
