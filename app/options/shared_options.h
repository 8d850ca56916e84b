#pragma once

#include "engine/document/measurement_options.h"
#include "engine/io/opened_file.h"
#include "engine/pipeline/pipeline.h"
#include "engine/sandbox/accepted_kernels.h"

namespace CLI { // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace ocellus::app {

/// The command-line options that `ocellus` and `ocellus-cli run` share.
struct SharedOptions : document::MeasurementOptions {
    std::vector<std::string> inputs;
    std::vector<std::vector<std::string>> steps;
    std::string pipelineFile;
    sandbox::KernelAllowlist allowedKernels;
    std::string device = "auto";
    std::string memory;
    PlaneSelection planes;

    // These throw an Error that names what is wrong.

    /// A setting in pixels may be given as a physical length, such as 12um, which is converted with the pixel size.
    Pipeline pipeline() const;

    /// The inputs or, if there are none, the paths of the groups.
    std::vector<std::string> inputPaths() const;

    std::optional<std::size_t> memoryLimit() const;
};

void declareOptions(CLI::App& command, SharedOptions& options);
void declareOptions(CLI::App& command, PlaneSelection& planes);
void declareDeviceOption(CLI::App& command, std::string& spec);

} // namespace ocellus::app
