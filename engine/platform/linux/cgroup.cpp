#include "engine/platform/linux/cgroup.h"

#include "engine/base/text.h"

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

bool lists(std::string_view names, std::string_view controller)
{
    return std::ranges::count(split(names, ','), controller) > 0;
}

/// From the lines "ID:CONTROLLERS:PATH" of /proc/self/cgroup. The line for v2 names no controllers.
std::optional<std::filesystem::path> ownCgroup(const std::filesystem::path& root, std::string_view controller,
                                               bool isV2)
{
    for (const std::string& line : systemFileLines(root / "proc/self/cgroup")) {
        const std::vector<std::string_view> fields = split(line, ':');
        if (fields.size() >= 3 && (isV2 ? fields[1].empty() : lists(fields[1], controller)))
            return line.substr(fields[0].size() + fields[1].size() + 2);
    }
    return std::nullopt;
}

/// Adds the limits found in one cgroup's folder. "max" means no limit.
void addMemoryLimits(const std::filesystem::path& folder, std::vector<std::size_t>& limits)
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

/// The folders of this process's group and of its ancestors.
std::vector<std::filesystem::path> cgroupFolders(const std::filesystem::path& root, std::string_view controller)
{
    std::vector<std::filesystem::path> folders;
    for (const std::string& line : systemFileLines(root / "proc/self/mountinfo")) {
        // ID PARENT DEVICE ROOT MOUNT-POINT OPTIONS [TAG...] - TYPE SOURCE OPTIONS
        const std::vector<std::string_view> fields = split(line, ' ');
        if (fields.size() < 10)
            continue;
        const std::string_view type = fields[fields.size() - 3];
        if (type != "cgroup2" && (type != "cgroup" || !lists(fields.back(), controller)))
            continue;
        // A container may mount only a subtree of the hierarchy.
        const std::filesystem::path below =
            ownCgroup(root, controller, type == "cgroup2").value_or("").lexically_relative(fields[3]);
        if (below.empty() || *below.begin() == "..")
            continue;
        std::filesystem::path folder = root / std::filesystem::path(fields[4]).relative_path();
        folders.push_back(folder);
        for (const std::filesystem::path& name : below)
            folders.push_back(folder /= name);
    }
    return folders;
}

} // namespace

std::optional<std::size_t> readCgroupMemoryLimit(const std::filesystem::path& root)
{
    std::vector<std::size_t> limits;
    for (const std::filesystem::path& folder : cgroupFolders(root, "memory"))
        addMemoryLimits(folder, limits);
    return limits.empty() ? std::nullopt : std::optional(std::ranges::min(limits));
}

std::optional<double> readCgroupCoreLimit(const std::filesystem::path& root)
{
    std::vector<double> limits;
    for (const std::filesystem::path& folder : cgroupFolders(root, "cpu")) {
        // A quota and its period: on one line in v2, and in two files in v1. No limit is "max" or -1.
        std::vector<double> numbers;
        for (const char* file : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
            for (const std::string& line : systemFileLines(folder / file)) {
                for (const std::string_view word : split(line, ' '))
                    numbers.push_back(parseNumber(word).value_or(0));
            }
        }
        if (numbers.size() == 2 && numbers[0] > 0 && numbers[1] > 0)
            limits.push_back(numbers[0] / numbers[1]);
    }
    return limits.empty() ? std::nullopt : std::optional(std::ranges::min(limits));
}

} // namespace ocellus::platform
