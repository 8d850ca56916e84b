#pragma once

#include "engine/base/span.h"
#include "engine/opencl/driver_probe.h"

#include <vector>

namespace ocellus::devices {

/// An OpenCL driver, as registered by a vendor file (*.icd).
struct Driver {
    std::string vendorFile;
    std::string library;
    opencl::DriverProbe probe;
    std::string probeFailure; ///< For example "crashed (Aborted)"; empty if the probe finished
};

/// The folder that the ICD loader searches for vendor files.
std::string vendorFolder();

/// The registered drivers, not yet probed.
std::vector<Driver> listDrivers();

/// How long a driver may take to start: OCELLUS_PROBE_SECONDS, or 30 s by default.
std::chrono::duration<double> probeTimeout();

/// Facts about the machine that can explain a missing device.
struct SystemInfo {
    bool hasNvidiaDriver = false;
    std::vector<std::string> forbiddenNodes; ///< GPU device nodes that this user may not open

    static SystemInfo under(const std::string& root);
};

/// Possible reasons for a missing device, one cause and its fix per line. With `hasNoDevice`, also reports conditions
/// that are normal on a machine with working devices.
std::vector<std::string> explainMissingDevices(const std::vector<Driver>& drivers, const SystemInfo& machine,
                                               bool hasNoDevice);

} // namespace ocellus::devices
