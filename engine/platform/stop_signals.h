#pragma once

#include <functional>

namespace ocellus::platform {

/// Calls `handler` on another thread for each request to stop, such as Ctrl-C, with the number of its POSIX signal.
/// Call it once, before any thread is started.
void handleStopSignals(std::function<void(int number)> handler);

} // namespace ocellus::platform
