#include "engine/opencl/device_support.h"

#include "engine/base/error.h"

namespace ocellus::opencl {

std::string unsupportedReasonOf(const DeviceInfo& device)
{
    // The specification requires it to start with "OpenCL MAJOR.MINOR".
    const std::string& version = device.openclVersion;
    if (!version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1"))
        return "";
    return fmt::format("its driver, {}, has only {}, and Ocellus needs OpenCL 1.2. {}", device.platform, version,
                       device.platform == "Clover"
                           ? "For an AMD card on Debian 12, install AMD's ROCm. On Debian 13, install "
                             "rocm-opencl-icd, or set RUSTICL_ENABLE=radeonsi for Mesa's newer driver."
                           : "Install a newer driver, or use another device.");
}

void checkSupported(const DeviceInfo& device)
{
    if (const std::string reason = unsupportedReasonOf(device); !reason.empty())
        throw Error(ErrorKind::Device, "The OpenCL device {} cannot be used: {}", device.label, reason);
}

} // namespace ocellus::opencl
