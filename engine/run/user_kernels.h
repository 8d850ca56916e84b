#pragma once

#include "engine/run/frame_execution.h"

// The executor's side of people's own kernels.

namespace ocellus {

/// Builds each kernel step's file in a child process, and puts the kernel with its arguments in its place.
Task loadKernels(JobContext& context, Pipeline& pipeline);

/// What the child process of such a step holds on the device.
MemoryNeed sandboxMemoryNeed(const Step& step, Shape input);

/// Takes the cargo's picture, which is on the host, through a step that runs in a child process.
Task runInSandbox(JobContext& context, const Step& step, int place, FrameState& state);

} // namespace ocellus
