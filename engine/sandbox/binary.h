#pragma once

#include <string>

// Inspects the program binaries that OpenCL drivers return.

namespace ocellus::sandbox {

/// The binary itself if it is text, such as NVIDIA's PTX; otherwise empty.
std::string assemblyOf(std::string_view binary);

/// A hash of the machine code and its constants, ignoring the names and source hashes that drivers add. Empty if the
/// driver returned no binary, which it is allowed to do.
std::string digestOfCode(std::string_view binary);

} // namespace ocellus::sandbox
