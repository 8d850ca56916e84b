#pragma once

#include <string_view>

namespace ocellus::inline data {

/// The "format" and "version" of a JSON results file.
inline constexpr std::string_view resultsFormatName = "ocellus-results";
inline constexpr int resultsFormatVersion = 1;

} // namespace ocellus::inline data
