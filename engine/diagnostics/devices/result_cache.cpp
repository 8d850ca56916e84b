#include "engine/diagnostics/devices/result_cache.h"

#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/opencl/kernel_source.h"
#include "engine/platform/cache_entry.h"
#include "engine/platform/environment.h"
#include "engine/platform/user_folders.h"

#include <fmt/ranges.h>

#include <filesystem>

namespace ocellus::devices {
namespace {

namespace fs = std::filesystem;

/// Raise it when a cached struct changes.
constexpr int layoutVersion = 2;

std::string fileOf(const std::string& key)
{
    // Kernels change within a version too, and a mended one must get another test.
    return platform::cacheFolder("devices") + "/" +
           digestOf(fmt::format("{}\n{}\n{}\n{}", version(), opencl::kernelSourcesDigest(), layoutVersion, key));
}

/// Each cluster job has a different environment, so entries would otherwise pile up.
void removeOldEntries()
{
    constexpr std::chrono::days maxAge(30);
    for (const fs::directory_entry& entry : fs::directory_iterator(platform::cacheFolder("devices"))) {
        if (fs::file_time_type::clock::now() - entry.last_write_time() > maxAge)
            fs::remove(entry);
    }
}

} // namespace

std::optional<std::string> loadCachedResult(const std::string& key)
{
    return platform::loadCacheEntry(fileOf(key));
}

void storeCachedResult(const std::string& key, const std::string& record)
{
    platform::storeCacheEntry(fileOf(key), record);
    try {
        removeOldEntries();
    } catch (const fs::filesystem_error&) {
        return; // Another process was cleaning up at the same time.
    }
}

std::string deviceCacheKey(const opencl::DeviceInfo& device, std::string_view topic)
{
    return fmt::format("{}\n{}\n{}\n{}\n{}", topic, platform::hostName(), device.platform, device.label, device.driver);
}

std::string environmentCacheKey()
{
    // Computed once, since drivers add their own variables when they start.
    static const std::string key = [] {
        std::map<std::string, std::string> variables = platform::environmentVariables();
        for (const char* setByShell : {"_", "PWD", "OLDPWD", "SHLVL"})
            variables.erase(setByShell);
        return digestOf(fmt::format("{} {}", platform::systemStamp(), variables));
    }();
    return key;
}

} // namespace ocellus::devices
