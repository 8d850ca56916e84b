#pragma once

#include <optional>
#include <string>

// Cache files. Each starts with a digest of its content, so a damaged one is never used.

namespace ocellus::platform {

/// None if it is missing or damaged.
std::optional<std::string> loadCacheEntry(const std::string& path);

/// Creates the folder too. Failures are ignored, since the entry can be regenerated.
void storeCacheEntry(const std::string& path, const std::string& bytes);

} // namespace ocellus::platform
