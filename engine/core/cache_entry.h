#pragma once

#include <optional>
#include <string>

// A file that can be made again. It starts with the digest of the rest, so a damaged one is never used.

namespace ocellus {

/// None if it is missing or damaged.
std::optional<std::string> loadCacheEntry(const std::string& path);

/// Makes its folder too. A failure is no error, since the entry will then be made again.
void storeCacheEntry(const std::string& path, const std::string& bytes);

} // namespace ocellus
