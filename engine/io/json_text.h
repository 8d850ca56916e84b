#pragma once

#include <string>
#include <string_view>

namespace ocellus {

/// As a JSON string, quotes and all. Bytes that are not UTF-8, as a file's name may have, become U+FFFD.
std::string jsonString(std::string_view text);

} // namespace ocellus
