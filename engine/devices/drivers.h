#pragma once

#include "engine/cl/driver_probe.h"
#include "engine/core/span.h"

#include <vector>

namespace ocellus {

/// An OpenCL driver that a vendor file names.
struct Driver {
    std::string vendorFile;
    std::string library;
    DriverProbe probe;
    std::string probeFailure; ///< As in "crashed (Aborted)"; empty if its probe came to an end
};

/// Where the loader looks.
std::string vendorFolder();

/// Not yet probed.
std::vector<Driver> listDrivers();

/// How long a driver may take to start: 30 s, or as OCELLUS_PROBE_SECONDS says.
std::chrono::duration<double> probeTimeout();

/// What this machine has, beside its drivers.
struct SystemInfo {
    bool hasNvidiaDriver = false;
    std::vector<std::string> forbiddenNodes; ///< Of graphics cards, which this user may not open

    static SystemInfo under(const std::string& root);
};

/// What stands in the way of a device, one cause and its cure to a line. With `hasNoDevice`, also the causes that are
/// usual on a machine that has some.
std::vector<std::string> explainMissingDevices(const std::vector<Driver>& drivers, const SystemInfo& machine,
                                               bool hasNoDevice);

} // namespace ocellus
