#pragma once

#include <memory>

namespace ocellus::cli {

/// Lets Qt draw text without a display, for as long as the returned handle lives. Call it on the main thread.
std::shared_ptr<void> loadFonts();

} // namespace ocellus::cli
