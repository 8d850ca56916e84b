#include "engine/plan/memory_estimate.h"

#include "engine/base/text.h"

#include <algorithm>

namespace ocellus::plan {

std::size_t workingMemoryReserve(std::size_t cap, std::size_t work)
{
    return std::max(cap / 4, work);
}

bool MemoryEstimate::spills() const
{
    return volumes > 0 && volumes + workingMemoryReserve(cap, frame) > cap;
}

std::string MemoryEstimate::describe() const
{
    std::vector<std::string_view> remedies;
    if (needsTiles)
        remedies.emplace_back("frames are cut into tiles");
    if (spills())
        remedies.emplace_back("part of the volume stays off the device");
    return fmt::format("needs {} and may take {}{}{}", formatBytes(total()), formatBytes(cap),
                       remedies.empty() ? "" : ", so ", joined(remedies, " and "));
}

} // namespace ocellus::plan
