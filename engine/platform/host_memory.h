#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace ocellus::platform {

/// The lowest memory limit of this process's control group and its ancestors, in cgroup v1 or v2. Slurm, Docker and
/// systemd set one, and the system kills a process that passes it. `root` is the folder that holds proc and sys.
std::optional<std::size_t> readCgroupMemoryLimit(const std::filesystem::path& root);

/// The memory that this process may use.
struct HostMemory {
    std::size_t bytes = 0;
    bool isCgroupLimit = false; ///< Otherwise it is the installed memory
};

/// The result is cached after the first call.
HostMemory hostMemory();

} // namespace ocellus::platform
