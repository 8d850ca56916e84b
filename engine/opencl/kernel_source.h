#pragma once

#include <string>
#include <string_view>

namespace ocellus::opencl {

/// The source of an embedded kernel file with its #includes expanded, each file once, because drivers differ on include
/// paths. #line directives keep the compiler's messages pointing at the original files.
std::string kernelSource(std::string_view file);

/// Changes when any embedded kernel file does.
const std::string& kernelSourcesDigest();

} // namespace ocellus::opencl
