#pragma once

#include <memory>

namespace ocellus::cli {

/// Lets Qt draw text, with no display, for as long as what it returns lives. Call it on the main thread.
std::shared_ptr<void> loadFonts();

} // namespace ocellus::cli
