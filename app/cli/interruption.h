#pragma once

#include <stop_token>

namespace ocellus::cli {

/// From now on, Ctrl-C and other requests to end only set the token, so that a run can remove its unfinished files. A
/// second request ends the program at once. Call it before any thread is started.
std::stop_token watchForInterruption();

/// The shell's code for having been ended by that signal, or 0 if none came.
int interruptionExitCode();

} // namespace ocellus::cli
