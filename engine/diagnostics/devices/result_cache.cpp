#include "engine/diagnostics/devices/result_cache.h"

#include "engine/base/text.h"
#include "engine/base/version.h"
#include "engine/platform/cache_entry.h"
#include "engine/platform/files.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

namespace ocellus::devices {
namespace {

namespace fs = std::filesystem;

std::string fileOf(const std::string& key)
{
    return platform::cacheFolder("devices") + "/" + digestOf(fmt::format("{}\n{}", version(), key));
}

std::string firstLineOf(const char* path)
{
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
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

std::optional<platform::IpcMessage> loadCachedResult(const std::string& key)
{
    const std::optional<std::string> bytes = platform::loadCacheEntry(fileOf(key));
    return bytes ? std::optional(platform::IpcMessage(*bytes)) : std::nullopt;
}

void storeCachedResult(const std::string& key, const platform::IpcMessage& record)
{
    platform::storeCacheEntry(fileOf(key), record.bytes());
    try {
        removeOldEntries();
    } catch (const fs::filesystem_error&) {
        return; // Another process was cleaning up at the same time.
    }
}

std::string deviceCacheKey(const opencl::DeviceInfo& device, std::string_view topic)
{
    return fmt::format("{}\n{}\n{}\n{}\n{}", topic, firstLineOf("/proc/sys/kernel/hostname"), device.platform,
                       device.label, device.driver);
}

std::string environmentCacheKey()
{
    // Computed once, since drivers add their own variables when they start.
    static const std::string key = [] {
        std::set<std::string_view> variables;
        for (char** entry = environ; *entry; ++entry) {
            const std::string_view variable = *entry;
            if (std::ranges::count(std::array<std::string_view, 4>{"_", "PWD", "OLDPWD", "SHLVL"},
                                   variable.substr(0, variable.find('='))) == 0)
                variables.insert(variable);
        }
        return digestOf(firstLineOf("/proc/sys/kernel/random/boot_id") + platform::fileStampOf("/etc/ld.so.cache") +
                        joined(std::vector(variables.begin(), variables.end()), "\n"));
    }();
    return key;
}

} // namespace ocellus::devices
