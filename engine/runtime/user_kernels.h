#pragma once

#include "engine/runtime/frame_execution.h"

// The executor's side of user kernels.

namespace ocellus::runtime {

/// Builds each kernel step's file in a child process, and replaces the file setting with the bound kernel.
Task loadKernels(JobContext& context, Pipeline& pipeline);

/// The device memory that the step's child process needs.
opencl::MemoryNeed sandboxMemoryNeed(const Step& step, Shape input);

/// Runs a kernel step in a child process on the frame's image, which must be on the host.
Task runInSandbox(JobContext& context, const Step& step, int stepIndex, FrameState& state);

} // namespace ocellus::runtime
