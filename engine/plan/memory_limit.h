#pragma once

#include <optional>
#include <string_view>

namespace ocellus::plan {

/// Parses the value of --memory, as in "512M". Empty text is no limit. Throws an Error that says what is wrong.
std::optional<std::size_t> parseMemoryLimit(std::string_view text);

} // namespace ocellus::plan
