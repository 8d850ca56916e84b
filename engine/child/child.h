#pragma once

namespace ocellus {

/// Every main() calls this first, since a program is its own child process. In one of those, it does not return.
void serveIfChild(int argc, char** argv);

} // namespace ocellus
