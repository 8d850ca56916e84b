#pragma once

#include "engine/base/span.h"
#include "engine/opencl/driver_probe.h"
#include "engine/platform/gpu_drivers.h"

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

/// The registered drivers. The caller probes each in a worker, and fills in `probe` or `probeFailure`.
std::vector<Driver> listDrivers();

/// How long a driver may take to start: OCELLUS_PROBE_SECONDS, or 30 s by default.
std::chrono::duration<double> probeTimeout();

/// Possible reasons for a missing device, one cause and its fix per line. If no device at all was found, set
/// `hasNoDevice`: each driver that offers none is then explained too.
std::vector<std::string> explainMissingDevices(const std::vector<Driver>& drivers,
                                               const platform::GpuDriverState& machine, bool hasNoDevice);

} // namespace ocellus::devices
