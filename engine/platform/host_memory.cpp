#include "engine/platform/host_memory.h"

#include "engine/base/text.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace ocellus::platform {
namespace {

std::vector<std::string> systemFileLines(const std::filesystem::path& path)
{
    std::ifstream stream(path);
    std::vector<std::string> lines;
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line);
    return lines;
}

bool listsMemoryController(std::string_view names)
{
    return std::ranges::count(split(names, ','), "memory") > 0;
}

/// From the lines "ID:CONTROLLERS:PATH" of /proc/self/cgroup. The line for v2 names no controllers.
std::optional<std::filesystem::path> ownCgroup(const std::filesystem::path& root, bool isV2)
{
    for (const std::string& line : systemFileLines(root / "proc/self/cgroup")) {
        const std::vector<std::string_view> fields = split(line, ':');
        if (fields.size() >= 3 && (isV2 ? fields[1].empty() : listsMemoryController(fields[1])))
            return line.substr(fields[0].size() + fields[1].size() + 2);
    }
    return std::nullopt;
}

/// Adds the limits found in one cgroup's folder. "max" means no limit.
void addCgroupLimits(const std::filesystem::path& folder, std::vector<std::size_t>& limits)
{
    const auto add = [&](const char* file, std::string_view prefix) {
        for (const std::string& line : systemFileLines(folder / file)) {
            const auto bytes = line.starts_with(prefix) ? parseNumber(line.substr(prefix.size())) : std::nullopt;
            if (bytes && *bytes > 0 && *bytes < 0x1p62) // v1 writes "none" as almost 2^63
                limits.push_back(static_cast<std::size_t>(*bytes));
        }
    };
    add("memory.max", "");
    add("memory.limit_in_bytes", "");
    add("memory.stat", "hierarchical_memory_limit "); // v1 also covers ancestors that a container hides
}

} // namespace

std::optional<std::size_t> readCgroupMemoryLimit(const std::filesystem::path& root)
{
    std::vector<std::size_t> limits;
    for (const std::string& line : systemFileLines(root / "proc/self/mountinfo")) {
        // ID PARENT DEVICE ROOT MOUNT-POINT OPTIONS [TAG...] - TYPE SOURCE OPTIONS
        const std::vector<std::string_view> fields = split(line, ' ');
        if (fields.size() < 10)
            continue;
        const std::string_view type = fields[fields.size() - 3];
        if (type != "cgroup2" && (type != "cgroup" || !listsMemoryController(fields.back())))
            continue;
        // A container may mount only a subtree of the hierarchy.
        const std::filesystem::path below =
            ownCgroup(root, type == "cgroup2").value_or("").lexically_relative(fields[3]);
        if (below.empty() || *below.begin() == "..")
            continue;
        std::filesystem::path folder = root / std::filesystem::path(fields[4]).relative_path();
        addCgroupLimits(folder, limits);
        for (const std::filesystem::path& name : below)
            addCgroupLimits(folder /= name, limits);
    }
    return limits.empty() ? std::nullopt : std::optional(std::ranges::min(limits));
}

HostMemory hostMemory()
{
    static const HostMemory memory = [] {
        const auto installed = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
        const std::size_t limit = readCgroupMemoryLimit("/").value_or(installed);
        return HostMemory{std::min(installed, limit), limit < installed};
    }();
    return memory;
}

} // namespace ocellus::platform
