#pragma once

#include <string>

// What can be told from a driver's binary of a program.

namespace ocellus {

/// The binary itself if it is text, as NVIDIA's PTX is; else nothing.
std::string assemblyOf(std::string_view binary);

/// Of the code and its constants alone, without the names and the hashes of sources that drivers put beside them.
/// Empty if the driver gave no binary, as it may.
std::string digestOfCode(std::string_view binary);

} // namespace ocellus
