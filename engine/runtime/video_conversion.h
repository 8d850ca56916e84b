#pragma once

#include "engine/runtime/job_context.h"

namespace ocellus::runtime {

/// Gives a frame that has Frame::yuv its RGB pixels. A GPU with memory to spare gets the planes as they are, converts
/// them, and keeps the result in `onDevice`. Otherwise a worker converts them, to the same bytes.
Task convertToRgb(JobContext& context, Frame& frame, opencl::DeviceBuffer& onDevice);

} // namespace ocellus::runtime
