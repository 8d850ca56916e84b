#pragma once

#include <stop_token>

namespace ocellus::platform {

/// After this call, Ctrl-C, SIGTERM and closing the terminal only set the token, so that a run can remove its
/// unfinished files. A second signal ends the program at once. Call it before any thread is started.
std::stop_token watchForInterruption();

/// For a run whose normal end is a signal: the one that was received no longer counts as an interruption.
void acceptInterruption();

/// 128 plus the number of the signal that was received, or 0 if there was none.
int interruptionExitCode();

} // namespace ocellus::platform
