#include "engine/platform/conventions.h"

#include <fmt/core.h>

namespace ocellus::platform {

const Conventions& conventions()
{
    static constexpr Conventions ofLinux{
        .programSuffix = "",
        .ignoresCaseOfFileNames = false,
        .hasRegistry = false,
        .qtPlatformWithoutWindow = "offscreen",
        .openClAdvice = "Install your graphics card's OpenCL driver (on Debian: nvidia-opencl-icd, "
                        "intel-opencl-icd or AMD's ROCm), or pocl-opencl-icd to run on the CPU.",
        .webcamInput = "v4l2",
        .webcamUrlPrefix = ""};
    return ofLinux;
}

std::string sharedLibraryName(std::string_view name, int version)
{
    return fmt::format("lib{}.so.{}", name, version);
}

} // namespace ocellus::platform
