#pragma once

#include <array>
#include <cstdint>

namespace ocellus::ops::reference {

using PhiloxWords = std::array<std::uint32_t, 4>;

/// The Philox4x32-10 random number generator; see kernels/common/random.cl.
constexpr PhiloxWords philox(PhiloxWords counter, std::array<std::uint32_t, 2> key)
{
    for (int round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t{0xD2511F53} * counter[0];
        const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter[2];
        counter = {static_cast<std::uint32_t>(second >> 32) ^ counter[1] ^ key[0], static_cast<std::uint32_t>(second),
                   static_cast<std::uint32_t>(first >> 32) ^ counter[3] ^ key[1], static_cast<std::uint32_t>(first)};
        key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
    }
    return counter;
}

} // namespace ocellus::ops::reference
