#pragma once

#include <string>
#include <string_view>

namespace ocellus {

/// The text of an embedded kernel file with its #include lines filled in, each file once. #line marks keep a
/// compiler's messages pointing at the right place. Drivers differ on include paths, so none is asked to follow one.
std::string kernelSource(std::string_view file);

} // namespace ocellus
