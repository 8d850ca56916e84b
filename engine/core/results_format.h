#pragma once

#include <string_view>

namespace ocellus {

/// What a JSON file of results says of itself.
inline constexpr std::string_view resultsFormatName = "ocellus-results";
inline constexpr int resultsFormatVersion = 1;

} // namespace ocellus
