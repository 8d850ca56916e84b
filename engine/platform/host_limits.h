#pragma once

#include <cstddef>

namespace ocellus::platform {

/// The memory that this process may use.
struct HostMemory {
    std::size_t bytes = 0;
    bool isCgroupLimit = false; ///< Otherwise it is the installed memory
};

HostMemory hostMemory();

/// The cores that this process may use, by its affinity and its control group.
int coreCount();

} // namespace ocellus::platform
