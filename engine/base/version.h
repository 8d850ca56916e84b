#pragma once

#include <string_view>

namespace ocellus::inline base {

/// As in "0.1.0".
std::string_view version();

} // namespace ocellus::inline base
