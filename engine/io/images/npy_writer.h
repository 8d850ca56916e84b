#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace ocellus::io {

/// Saves an array of up to four axes, in C order.
void saveNpy(const std::string& path, std::span<const float> numbers, const std::vector<std::size_t>& shape);
void saveNpy(const std::string& path, std::span<const std::int32_t> numbers, const std::vector<std::size_t>& shape);

} // namespace ocellus::io
