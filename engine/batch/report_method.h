#pragma once

#include "engine/batch/batch.h"
#include "ui/render/report_writer.h"

namespace ocellus {

/// The Methods section of a report: everything needed to reproduce the results for these frames.
ReportMethod reportMethodOf(const Batch& batch, FrameRange frames, std::span<const DeviceInfo> devices);

} // namespace ocellus
