#pragma once

#include <functional>

namespace ocellus::inline base {

/// Starts `task` at once on an idle thread of the process's pool, or on a new one if all are busy. Nothing waits for
/// it, so most code should use a TaskQueue.
void runOnThreadPool(std::function<void()> task);

} // namespace ocellus::inline base
