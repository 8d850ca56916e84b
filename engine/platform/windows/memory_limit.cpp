#include "engine/platform/memory_limit.h"

#include "engine/platform/windows/win32.h"

#include <psapi.h>

namespace ocellus::platform {

void limitMemoryGrowth(std::uint64_t bytes)
{
    static HANDLE job = [] {
        HANDLE created = ::CreateJobObjectW(nullptr, nullptr);
        ::AssignProcessToJobObject(created, ::GetCurrentProcess());
        return created;
    }();
    PROCESS_MEMORY_COUNTERS used{};
    if (!::GetProcessMemoryInfo(::GetCurrentProcess(), &used, sizeof used))
        return;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{
        .BasicLimitInformation = {.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY},
        .ProcessMemoryLimit = used.PagefileUsage + bytes};
    ::SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

} // namespace ocellus::platform
