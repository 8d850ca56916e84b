#pragma once

#include "engine/run/flight.h"

// The executor's side of people's own kernels.

namespace ocellus {

/// Builds each kernel step's file in a child process, and puts the kernel with its arguments in its place.
Routine loadKernels(Errand& errand, Pipeline& pipeline);

/// What the child process of such a step holds on the device.
MemoryNeed needApart(const Step& step, Shape input);

/// Takes the cargo's picture, which is on the host, through a step that runs in a child process.
Routine runApart(Errand& errand, const Step& step, int place, Cargo& cargo);

} // namespace ocellus
