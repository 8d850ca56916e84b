#include "engine/diagnostics/devices/drivers.h"

#include "engine/base/text.h"
#include "engine/platform/environment.h"
#include "engine/platform/files.h"

#include <algorithm>
#include <filesystem>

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
    return variable("OPENCL_VENDOR_PATH").empty() ? platform::systemVendorFolder() : variable("OPENCL_VENDOR_PATH");
}

Driver driverIn(const fs::path& vendorFile)
{
    try {
        const std::string text = platform::InputFile(vendorFile).head(4096);
        return {fs::absolute(vendorFile), text.substr(0, text.find('\n'))};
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

std::string vendorFolder()
{
    return variable("OCL_ICD_VENDORS").empty() ? defaultVendorFolder() : variable("OCL_ICD_VENDORS");
}

std::vector<Driver> listDrivers()
{
    // OCL_ICD_VENDORS may name a folder, a single vendor file or a single library.
    const fs::path location = vendorFolder();
    std::error_code ignored;
    if (!variable("OCL_ICD_VENDORS").empty() && !fs::is_directory(location, ignored)) {
        if (location.extension() != ".icd")
            return {{location, location}};
        const fs::path inDefaultFolder = defaultVendorFolder() / location;
        return {
            driverIn(!location.has_parent_path() && fs::exists(inDefaultFolder, ignored) ? inDefaultFolder : location)};
    }
    std::vector<Driver> drivers;
    for (const fs::path& file : entriesOf(location)) {
        if (file.extension() == ".icd")
            drivers.push_back(driverIn(file));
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

} // namespace ocellus::devices
