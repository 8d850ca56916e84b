#pragma once

#include <string>

namespace ocellus::plan {

/// The device memory that a job would use without a cap, in bytes.
struct MemoryEstimate {
    std::size_t frame = 0; ///< Working memory for one frame
    std::size_t volumes = 0;
    std::size_t cap = 0;
    bool needsTiles = false;

    std::size_t total() const { return frame + volumes; }
    bool spills() const;

    /// For example "needs 2.1 GB and may take 940 MB, so part of the volume stays off the device".
    std::string describe() const;
};

/// A smaller limit, such as a bare 512, almost certainly means that the user forgot the unit.
constexpr std::size_t minMemoryLimit = 1 << 16;

/// How much of `cap` volumes must leave free, given that processing needs `work` bytes.
std::size_t workingMemoryReserve(std::size_t cap, std::size_t work);

} // namespace ocellus::plan
