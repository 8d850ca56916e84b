#pragma once

#include <string>
#include <string_view>

namespace ocellus::io {

/// A quoted JSON string. Invalid UTF-8, which a file name may contain, becomes U+FFFD.
std::string jsonString(std::string_view text);

} // namespace ocellus::io
