#pragma once

#include "engine/batch/batch.h"

namespace ocellus::batch {

/// The Methods section of a report: everything needed to reproduce the results for these frames.
ReportMethod reportMethodOf(const Batch& batch, FrameRange frames, std::span<const opencl::DeviceInfo> devices);

} // namespace ocellus::batch
