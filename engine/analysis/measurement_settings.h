#pragma once

#include "engine/analysis/column_filter.h"
#include "engine/analysis/corrections.h"
#include "engine/analysis/source_groups.h"
#include "engine/data/units.h"

namespace ocellus::analysis {

/// The settings that turn detections into measurements. They apply to every source of a run.
struct MeasurementSettings {
    std::optional<Length> pixelSize; ///< Overrides the files' own

    std::optional<LengthUnit> unit;  ///< The output unit; defaults to that of `pixelSize`, or µm
    std::optional<double> frameRate; ///< Overrides the files' own times
    std::vector<Region> regions;
    bool excludesOnEdges = false; ///< Drop objects cut by the edge of the image or of a region
    double scoreLimit = 0;        ///< An object's minimum score. Unlike the detector's, changing it needs no new run.
    std::vector<Correction> corrections;
    std::vector<Calibration> calibrations; ///< From rulers, the latest last
    std::vector<ColumnFilter> filters;
    std::vector<Segment> countingLines; ///< Tracks that cross one are counted
    std::vector<GroupMember> groups;
    std::vector<std::string> comparedColumns; ///< Between the groups. With none, the size is compared.

    static constexpr double minFrameRate = 1e-9, maxFrameRate = 1e9;

    LengthUnit outputUnit() const { return unit.value_or(pixelSize.value_or(Length()).unit); }
    bool operator==(const MeasurementSettings&) const = default;
};

/// Parses frames per second, as in "2000", "29,97 fps" or "1/60". Throws an Error that says what is wrong.
double parseFrameRate(std::string_view text);

/// Parses "X1,Y1,X2,Y2". Throws an Error that says what is wrong.
Segment parseCountingLine(std::string_view text);
std::string formatCountingLine(const Segment& line);

} // namespace ocellus::analysis
