#pragma once

#include "engine/core/pipeline.h"
#include "engine/io/hyperstack.h"

namespace CLI { // NOLINT(readability-identifier-naming): CLI11's name
class App;
}

namespace ocellus {

/// What `ocellus` and `ocellus-cli run` both take.
struct SharedOptions {
    std::vector<std::string> inputs;
    std::vector<std::vector<std::string>> steps;
    std::string pipelineFile;
    std::string device = "auto";
    std::string memory;
    PlaneChoice planes;

    /// Both throw an Error that names what is wrong.
    Pipeline pipeline() const;
    std::optional<std::size_t> memoryLimit() const;
};

void declareOptions(CLI::App& command, SharedOptions& options);
void declareOptions(CLI::App& command, PlaneChoice& planes);
void declareDeviceOption(CLI::App& command, std::string& spec);

} // namespace ocellus
