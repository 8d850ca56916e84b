#pragma once

#include <cstdint>

namespace ocellus::platform {

/// Makes allocations fail once this process has grown by `bytes` from now. A later call replaces the limit. It is for a
/// worker whose library trusts the sizes in a file.
void limitMemoryGrowth(std::uint64_t bytes);

} // namespace ocellus::platform
