#pragma once

#include "engine/pipeline/settings.h"

#include <cmath>

namespace ocellus::ops {

inline constexpr RealParameter minAngleSetting{
    .name = "min-angle",
    .label = "Min angle",
    .range = {-180, 180},
    .defaultValue = 0,
    .unit = "°",
    .help = "The directions to keep run clockwise from this angle, where 0 is horizontal and 90 vertical"};
inline constexpr RealParameter maxAngleSetting{
    .name = "max-angle",
    .label = "Max angle",
    .range = {-180, 180},
    .defaultValue = 180,
    .unit = "°",
    .help = "The directions to keep end at this angle; -10 to 10 and 170 to 10 both mean nearly horizontal"};

/// Whether a line that runs along (`x`, `y`) pixels has, in the scene, a direction that the settings ask for.
inline bool isInAngleRange(const Settings& settings, double x, double y)
{
    const auto pastMin = [&](double angle) {
        return angle - settings[minAngleSetting] - 180 * std::floor((angle - settings[minAngleSetting]) / 180);
    };
    return settings[maxAngleSetting] - settings[minAngleSetting] >= 180 ||
           pastMin(std::atan2(y, x * settings.scene.pixelAspect) / degree) <= pastMin(settings[maxAngleSetting]);
}

} // namespace ocellus::ops
