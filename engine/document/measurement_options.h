#pragma once

#include "engine/analysis/measurement_settings.h"

namespace ocellus::document {

/// Measurement settings as they are typed, on the command line or in a call of the library. Empty ones are not given.
/// The functions throw an Error that names the option that is wrong.
struct MeasurementOptions {
    std::string pixelSize, unit, frameRate, scoreLimit;
    std::vector<std::string> regions, excludedRegions;
    std::vector<std::string> filters, countingLines, groups, comparedColumns;
    bool excludesOnEdges = false, groupsByFolder = false;

    /// The files and folders of the groups.
    std::vector<std::string> groupPaths() const;

    /// Returns the settings, with those given here replaced.
    analysis::MeasurementSettings withOverrides(analysis::MeasurementSettings measurementSettings,
                                                std::span<const Input> sources) const;
};

} // namespace ocellus::document
