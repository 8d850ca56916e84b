#pragma once

#include <string>
#include <tuple>

namespace ocellus::opencl {

/// The result of loading one OpenCL driver directly, bypassing the ICD loader. `fields` serialises it for an
/// IpcMessage.
struct DriverProbe {
    std::string loadError; ///< Empty if the library loaded
    int platforms = 0;     ///< As reported by the driver itself
    bool isHidden = false; ///< The driver has platforms, but the ICD loader lists none
    std::string loader;    ///< The ICD loader's path

    static auto fields(auto& self) { return std::tie(self.loadError, self.platforms, self.isHidden, self.loader); }
};

/// Call it in a child process, before any other OpenCL call. That process then sees only this driver.
DriverProbe probeDriver(const std::string& vendorFile, const std::string& library);

} // namespace ocellus::opencl
