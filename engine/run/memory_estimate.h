#pragma once

#include <string>

namespace ocellus {

/// The device memory that a job would take if there were no cap, in bytes.
struct MemoryEstimate {
    std::size_t frame = 0; ///< For the work on one
    std::size_t volumes = 0;
    std::size_t cap = 0;
    bool needsTiles = false;

    std::size_t total() const { return frame + volumes; }
    bool spills() const;

    /// As in "needs 2.1 GB and may take 940 MB, so part of the volume stays off the device".
    std::string describe() const;
};

/// A smaller limit, such as a bare 512, is far more likely a forgotten unit than a wish.
constexpr std::size_t minMemoryLimit = 1 << 16;

/// What volumes leave free of the cap, for work that needs so much.
std::size_t workingMemoryReserve(std::size_t cap, std::size_t work);

} // namespace ocellus
