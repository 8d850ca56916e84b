#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/base/error.h"

namespace ocellus::document {

/// Calls `parse`, and puts the option's name before the message of its Error.
template <typename Parse>
auto parsed(std::string_view option, const std::string& text, Parse parse)
{
    try {
        return parse(text);
    } catch (const Error& error) {
        throw error.withContext(option);
    }
}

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
