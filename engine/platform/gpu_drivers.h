#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ocellus::platform {

/// Loads the OpenCL ICD loader, and returns its file. None if there is no loader, as on Windows before a driver is
/// installed. OpenCL must not be called then.
std::optional<std::string> loadOpenClLoader();

/// Where the ICD loader looks for vendor files, unless the environment says otherwise. None on Windows, where it takes
/// the drivers from the registry, and none can be left out.
std::optional<std::string> systemVendorFolder();

struct GraphicsAdapter {
    std::string name;
    std::uint16_t pciVendor = 0;
};

/// What the operating system says about its GPU drivers. It can explain a missing OpenCL device.
struct GpuDriverState {
    bool hasNvidiaDriver = false;            ///< On Linux: the kernel module is loaded
    std::vector<std::string> forbiddenNodes; ///< On Linux: GPU device nodes that this user may not open
    std::vector<GraphicsAdapter> adapters;   ///< On Windows

    /// Linux reads /proc and /dev under `root`, which tests replace.
    static GpuDriverState read(const std::string& root = "/");
};

} // namespace ocellus::platform
