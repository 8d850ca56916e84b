// An OpenCL driver that crashes when asked for its platforms, or hangs if FAULT is "hang". With LD_PRELOAD, it acts as
// an ICD loader that finds no platform.

#include <unistd.h>

#include <cstdlib>
#include <string_view>

extern "C" void* clGetExtensionFunctionAddress(const char* /*name*/)
{
    if (const char* fault = std::getenv("FAULT"); fault && std::string_view(fault) == "hang")
        ::pause();
    std::abort();
}

extern "C" int clGetPlatformIDs(unsigned /*room*/, void* /*platforms*/, unsigned* /*count*/)
{
    constexpr int platformNotFound = -1001;
    return platformNotFound;
}
