#pragma once

#include "engine/io/trace/profile.h"

#include <QString>

namespace ocellus::panels {

/// Multi-line tooltip text for a span. Times are relative to `origin`.
QString describe(const Span& span, Clock::time_point origin);

/// One sentence that names the bottleneck. `deviceNoun` is "GPU" or "device".
QString describe(const io::Diagnosis& diagnosis, const QString& deviceNoun);

} // namespace ocellus::panels
