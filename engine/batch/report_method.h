#pragma once

#include "engine/batch/batch.h"
#include "ui/render/report_writer.h"

namespace ocellus::batch {

/// The Methods section of a report: everything needed to reproduce the results for these frames.
render::ReportMethod reportMethodOf(const Batch& batch, FrameRange frames, std::span<const opencl::DeviceInfo> devices);

} // namespace ocellus::batch
