#include "engine/platform/host_limits.h"

#include "engine/platform/windows/win32.h"

#include <bit>
#include <thread>

namespace ocellus::platform {

HostMemory hostMemory()
{
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    ::GlobalMemoryStatusEx(&status);
    return {status.ullTotalPhys};
}

int coreCount()
{
    // The mask is zero for a process that spans several groups of 64 cores.
    DWORD_PTR allowed = 0;
    DWORD_PTR installed = 0;
    ::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &installed);
    return allowed != 0 ? std::popcount(allowed) : static_cast<int>(std::thread::hardware_concurrency());
}

} // namespace ocellus::platform
