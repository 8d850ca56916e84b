#include "engine/platform/host_limits.h"

#include "engine/platform/linux/cgroup.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace ocellus::platform {

HostMemory hostMemory()
{
    static const HostMemory memory = [] {
        const auto installed = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
        const std::size_t limit = readCgroupMemoryLimit("/").value_or(installed);
        return HostMemory{std::min(installed, limit), limit < installed};
    }();
    return memory;
}

int coreCount()
{
    static const int count = [] {
        cpu_set_t allowed{};
        const double cores = ::sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                                 ? CPU_COUNT(&allowed)
                                 : std::thread::hardware_concurrency();
        return std::max(static_cast<int>(std::min(cores, std::ceil(readCgroupCoreLimit("/").value_or(cores)))), 1);
    }();
    return count;
}

} // namespace ocellus::platform
