#include "engine/platform/memory_limit.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace ocellus::platform {

void limitMemoryGrowth(std::uint64_t bytes)
{
    constexpr int dataField = 6;
    std::ifstream sizes("/proc/self/statm");
    std::uint64_t pages = 0;
    for (int field = 0; field < dataField; ++field)
        sizes >> pages;
    rlimit limit{};
    if (!sizes || ::getrlimit(RLIMIT_DATA, &limit) != 0)
        return;
    limit.rlim_cur = std::min<rlim_t>(pages * ::sysconf(_SC_PAGESIZE) + bytes, limit.rlim_max);
    ::setrlimit(RLIMIT_DATA, &limit);
}

} // namespace ocellus::platform
