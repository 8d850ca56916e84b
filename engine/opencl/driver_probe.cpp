#include "engine/opencl/driver_probe.h"

#include "engine/opencl/device_info.h"
#include "engine/opencl/opencl.h"
#include "engine/platform/environment.h"
#include "engine/platform/gpu_drivers.h"
#include "engine/platform/shared_library.h"

namespace ocellus::opencl {
namespace {

/// Queries the driver as an ICD loader would, following cl_khr_icd.
int countPlatformsOf(const std::string& library)
{
    using Lookup = void* (*)(const char*);
    const auto lookUp = reinterpret_cast<Lookup>(platform::loadSymbol(library, "clGetExtensionFunctionAddress"));
    const auto list =
        reinterpret_cast<decltype(&clGetPlatformIDs)>(lookUp ? lookUp("clIcdGetPlatformIDsKHR") : nullptr);
    cl_uint count = 0;
    return list && list(0, nullptr, &count) == CL_SUCCESS ? static_cast<int>(count) : 0;
}

} // namespace

DriverProbe probeDriver(const std::string& vendorFile, const std::string& library)
{
    platform::setEnvironmentVariable("OCL_ICD_VENDORS", vendorFile);
    DriverProbe probe{.loader = platform::loadOpenClLoader().value_or("")};
    try {
        probe.platforms = countPlatformsOf(library);
    } catch (const Error& error) {
        return {.loadError = error.what()};
    }
    listDevices(); // A driver that is going to crash or hang should do so here.
    cl_uint shown = 0;
    probe.isHidden = probe.platforms > 0 && (clGetPlatformIDs(0, nullptr, &shown) != CL_SUCCESS || shown == 0);
    return probe;
}

} // namespace ocellus::opencl
