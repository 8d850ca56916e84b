#pragma once

#include <string>
#include <vector>

namespace ocellus::platform {

/// Where the OpenCL ICD loader looks for vendor files, unless the environment says otherwise.
std::string systemVendorFolder();

/// What the operating system says about its GPU drivers. It can explain a missing OpenCL device.
struct GpuDriverState {
    bool hasNvidiaDriver = false;            ///< The kernel module is loaded
    std::vector<std::string> forbiddenNodes; ///< GPU device nodes that this user may not open

    /// Reads /proc and /dev under `root`, which tests replace.
    static GpuDriverState read(const std::string& root = "/");
};

} // namespace ocellus::platform
