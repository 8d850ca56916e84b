#pragma once

#include "engine/pipeline/settings.h"

#include <limits>

namespace ocellus::ops {

/// A detector's `max` setting. When automatic it keeps all detections, so a count is never truncated by default.
constexpr AutoParameter maxCountSetting(double largest, double initialValue, std::string_view help)
{
    return {.name = "max",
            .label = "Max count",
            .range = {1, largest},
            .initialValue = initialValue,
            .help = help,
            .isInteger = true};
}

inline int maxCountOf(const Settings& settings, const AutoParameter& setting)
{
    return static_cast<int>(settings[setting].value_or(std::numeric_limits<int>::max()));
}

} // namespace ocellus::ops
