#pragma once

#include "engine/trace/profile.h"

#include <QString>

namespace ocellus {

/// All that is known of it, in a few lines. Its times count from `origin`.
QString describe(const Span& span, Clock::time_point origin);

/// One sentence. `deviceNoun` is "GPU" or "device".
QString describe(const Diagnosis& diagnosis, const QString& deviceNoun);

} // namespace ocellus
