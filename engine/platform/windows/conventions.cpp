#include "engine/platform/conventions.h"

#include <fmt/core.h>

namespace ocellus::platform {

const Conventions& conventions()
{
    // The plugin "windows" needs no desktop, and unlike "offscreen" it knows the installed fonts.
    static constexpr Conventions ofWindows{
        .programSuffix = ".exe",
        .ignoresCaseOfFileNames = true,
        .hasRegistry = true,
        .qtPlatformWithoutWindow = "windows",
        .openClAdvice = "Install your graphics card's driver from NVIDIA, AMD or Intel, which includes OpenCL, or "
                        "Intel's CPU Runtime for OpenCL Applications to run on the CPU.",
        .webcamInput = "dshow",
        .webcamUrlPrefix = "video="};
    return ofWindows;
}

std::string sharedLibraryName(std::string_view name, int version)
{
    return fmt::format("{}-{}.dll", name, version);
}

} // namespace ocellus::platform
