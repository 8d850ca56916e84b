#pragma once

#include <string>
#include <tuple>

namespace ocellus::opencl {

/// The result of loading one OpenCL driver directly, bypassing the ICD loader.
struct DriverProbe {
    std::string loadError; ///< Empty if the library loaded
    int platforms = 0;     ///< As reported by the driver itself
    bool isHidden = false; ///< The driver has platforms, but the ICD loader lists none
    std::string loader;    ///< The ICD loader's path

    void serialize(auto& archive) { archive(loadError, platforms, isHidden, loader); }
};

/// Call it in a worker process, before any other OpenCL call. That process then sees only this driver.
DriverProbe probeDriver(const std::string& vendorFile, const std::string& library);

} // namespace ocellus::opencl
