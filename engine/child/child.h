#pragma once

namespace ocellus::child {

/// Call this first in every main(), since child processes run the same executable. In a child, it does not return.
void serveIfChild(int argc, char** argv);

} // namespace ocellus::child
