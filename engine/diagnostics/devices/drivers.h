#pragma once

#include "engine/base/span.h"
#include "engine/opencl/driver_probe.h"
#include "engine/platform/gpu_drivers.h"

#include <span>
#include <vector>

namespace ocellus::devices {

/// An OpenCL driver, as registered by a vendor file (*.icd). Where there are no vendor files, the ICD loader stands for
/// all drivers.
struct Driver {
    std::string vendorFile;
    std::string library;
    opencl::DriverProbe probe;
    std::string probeFailure; ///< For example "crashed (Aborted)"; empty if the probe finished
};

/// The registered drivers. The caller probes each in a worker, and fills in `probe` or `probeFailure`.
std::vector<Driver> listDrivers();

/// How long a driver may take to start: OCELLUS_PROBE_SECONDS, or 30 s by default.
std::chrono::duration<double> probeTimeout();

/// Possible reasons for a missing device, one cause and its fix per line. If no device at all was found, set
/// `hasNoDevice`: each driver that offers none is then explained too.
std::vector<std::string> explainMissingDevices(const std::vector<Driver>& drivers,
                                               const platform::GpuDriverState& machine, bool hasNoDevice);

/// Which driver to install, for each adapter whose maker offers OpenCL.
std::vector<std::string> adviseOnDrivers(std::span<const platform::GraphicsAdapter> adapters);

} // namespace ocellus::devices
