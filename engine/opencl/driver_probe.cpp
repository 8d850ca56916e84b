#include "engine/opencl/driver_probe.h"

#include "engine/opencl/device_info.h"
#include "engine/opencl/opencl.h"

#include <dlfcn.h>

namespace ocellus::opencl {
namespace {

/// Queries the driver as an ICD loader would, following cl_khr_icd.
int countPlatformsOf(void* driver)
{
    using Lookup = void* (*)(const char*);
    const auto lookUp = reinterpret_cast<Lookup>(::dlsym(driver, "clGetExtensionFunctionAddress"));
    const auto list =
        reinterpret_cast<decltype(&clGetPlatformIDs)>(lookUp ? lookUp("clIcdGetPlatformIDsKHR") : nullptr);
    cl_uint count = 0;
    return list && list(0, nullptr, &count) == CL_SUCCESS ? static_cast<int>(count) : 0;
}

} // namespace

DriverProbe probeDriver(const std::string& vendorFile, const std::string& library)
{
    void* driver = ::dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (!driver)
        return {.loadError = ::dlerror()};
    Dl_info loader{};
    ::dladdr(::dlsym(RTLD_DEFAULT, "clGetPlatformIDs"), &loader);

    ::setenv("OCL_ICD_VENDORS", vendorFile.c_str(), 1);
    DriverProbe probe{.platforms = countPlatformsOf(driver), .loader = loader.dli_fname};
    listDevices(); // A driver that is going to crash or hang should do so here.
    cl_uint shown = 0;
    probe.isHidden = probe.platforms > 0 && (clGetPlatformIDs(0, nullptr, &shown) != CL_SUCCESS || shown == 0);
    return probe;
}

} // namespace ocellus::opencl
