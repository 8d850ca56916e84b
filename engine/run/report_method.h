#pragma once

#include "engine/annotate/report_writer.h"
#include "engine/run/batch.h"

namespace ocellus {

/// All that it takes to get the same numbers from these frames again.
ReportMethod reportMethodOf(const Batch& batch, FrameRange frames, std::span<const DeviceInfo> devices);

} // namespace ocellus
