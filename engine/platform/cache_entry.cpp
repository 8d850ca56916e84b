#include "engine/platform/cache_entry.h"

#include "engine/base/text.h"
#include "engine/platform/files.h"

#include <filesystem>

namespace ocellus::platform {

std::optional<std::string> loadCacheEntry(const std::string& path)
{
    try {
        constexpr std::size_t largestEntry = std::size_t{1} << 28;
        const std::string entry = InputFile(path).all(largestEntry);
        const std::string bytes = entry.substr(digestOf("").size());
        return entry.starts_with(digestOf(bytes)) ? std::optional(bytes) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

void storeCacheEntry(const std::string& path, const std::string& bytes)
{
    try {
        std::filesystem::create_directories(std::filesystem::path(path).parent_path());
        StagedFile file(path);
        file.append(digestOf(bytes) + bytes);
        file.commit();
    } catch (const std::exception&) {
        return;
    }
}

} // namespace ocellus::platform
