#pragma once

#include "engine/core/settings.h"

#include <limits>

namespace ocellus {

/// A detector's `max` setting. Left automatic, it keeps everything, so that no count is cut short unasked.
constexpr Automatic maxCountSetting(double largest, double typical, std::string_view help)
{
    return {
        .name = "max", .label = "Max count", .range = {1, largest}, .typical = typical, .help = help, .isWhole = true};
}

inline int maxCountOf(const Settings& settings, const Automatic& setting)
{
    return static_cast<int>(settings[setting].value_or(std::numeric_limits<int>::max()));
}

} // namespace ocellus
