#pragma once

#include "engine/measure/corrections.h"
#include "engine/measure/units.h"

namespace ocellus {

/// All that turns findings into measurements. It holds for every source of a run.
struct MeasurementSettings {
    std::optional<Length> pixelSize; ///< In place of the files' own
    std::optional<LengthUnit> unit;  ///< Of the results; else that of `pixelSize`, or µm
    std::optional<double> frameRate; ///< In place of the files' own times
    std::vector<Region> regions;
    bool excludesOnEdges = false; ///< Circles that the border of the picture or of the regions cuts
    double scoreLimit = 0;        ///< For circles. Unlike a detector's, it takes no new run.
    std::vector<Correction> corrections;

    static constexpr double minFrameRate = 1e-9, maxFrameRate = 1e9;

    LengthUnit outputUnit() const { return unit.value_or(pixelSize.value_or(Length()).unit); }
    bool operator==(const MeasurementSettings&) const = default;
};

/// Frames a second, as in "2000", "29,97 fps" or "1/60". Throws an Error that says what is wrong.
double parseFrameRate(std::string_view text);

} // namespace ocellus
