#include "engine/plan/memory_limit.h"

#include "engine/base/text.h"
#include "engine/plan/memory_estimate.h"

namespace ocellus::plan {

std::optional<std::size_t> parseMemoryLimit(std::string_view text)
{
    if (text.empty())
        return std::nullopt;
    const std::optional<std::size_t> bytes = parseBytes(text);
    if (bytes.value_or(0) < minMemoryLimit)
        throw Error(ErrorKind::Usage, "--memory must be a size of at least 64K, such as 512M or 2G, not \"{:.40}\"",
                    text);
    return bytes;
}

} // namespace ocellus::plan
