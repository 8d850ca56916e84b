#pragma once

#include "engine/analysis/measurement_settings.h"
#include "engine/base/error.h"
#include "engine/io/opened_file.h"
#include "engine/pipeline/pipeline.h"
#include "engine/sandbox/accepted_kernels.h"

namespace CLI { // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace ocellus::app {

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

/// The command-line options that `ocellus` and `ocellus-cli run` share.
struct SharedOptions {
    std::vector<std::string> inputs;
    std::vector<std::vector<std::string>> steps;
    std::string pipelineFile;
    sandbox::KernelAllowlist allowedKernels;
    std::string device = "auto";
    std::string memory;
    PlaneSelection planes;
    std::string pixelSize, unit, frameRate, scoreLimit;
    std::vector<std::string> regions, excludedRegions;
    std::vector<std::string> filters, countingLines, groups, comparedColumns;
    bool excludesOnEdges = false, groupsByFolder = false;

    // These throw an Error that names what is wrong.

    /// A setting in pixels may be given as a physical length, such as 12um, which is converted with the pixel size.
    Pipeline pipeline() const;

    /// The inputs or, if there are none, the paths of the groups.
    std::vector<std::string> inputPaths() const;

    /// Returns the settings, with those given on the command line replaced.
    analysis::MeasurementSettings withOverrides(analysis::MeasurementSettings measurementSettings,
                                                std::span<const Input> sources) const;

    std::optional<std::size_t> memoryLimit() const;
};

void declareOptions(CLI::App& command, SharedOptions& options);
void declareOptions(CLI::App& command, PlaneSelection& planes);
void declareDeviceOption(CLI::App& command, std::string& spec);

} // namespace ocellus::app
