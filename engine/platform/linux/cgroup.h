#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

// Slurm, Docker and systemd limit a job through its control group. These give the lowest limit of this process's group
// and its ancestors, in cgroup v1 or v2. `root` is the folder that holds proc and sys.

namespace ocellus::platform {

/// The system kills a process that passes it.
std::optional<std::size_t> readCgroupMemoryLimit(const std::filesystem::path& root);

/// CPU time per unit of time, which need not be a whole number of cores.
std::optional<double> readCgroupCoreLimit(const std::filesystem::path& root);

} // namespace ocellus::platform
