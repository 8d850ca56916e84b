#pragma once

#include <string>

namespace ocellus::platform {

/// The address of `symbol` in the library, or null if it has none. The library stays loaded. Throws the system's
/// message if it cannot be loaded.
void* loadSymbol(const std::string& library, const char* symbol);

/// The file of the program or library that Ocellus's engine is linked into.
std::string enginePath();

} // namespace ocellus::platform
