#include "app/options/shared_options.h"

#include "engine/core/text.h"
#include "engine/document/pipeline_file.h"
#include "engine/ops/operation.h"
#include "engine/run/memory_estimate.h"

#include <CLI/CLI.hpp>

namespace ocellus {

Pipeline SharedOptions::pipeline() const
{
    return pipelineFromArguments(catalogue(), steps, pipelineFile);
}

std::optional<std::size_t> SharedOptions::memoryLimit() const
{
    if (memory.empty())
        return std::nullopt;
    const std::optional<std::size_t> bytes = parseBytes(memory);
    if (bytes.value_or(0) < leastMemoryLimit)
        throw Error(Fault::Usage, "--memory must be a size of at least 64K, such as 512M or 2G, not \"{:.40}\"",
                    memory);
    return bytes;
}

void declareOptions(CLI::App& command, SharedOptions& options)
{
    command.add_option("inputs", options.inputs, "Pictures, videos, stacks or folders")->type_name("INPUT");
    command.add_option("--step", options.steps, "An operation and its settings; repeat it for more")
        ->type_name("OP KEY=VALUE");
    command.add_option("--pipeline", options.pipelineFile, "A saved pipeline, in place of --step")->type_name("FILE");
    declareDeviceOption(command, options.device);
    command.add_option("--memory", options.memory, "The most device memory to take, such as 512M")->type_name("SIZE");
    declareOptions(command, options.planes);
}

void declareOptions(CLI::App& command, PlaneChoice& planes)
{
    command.add_option("--channel", planes.channel, "Only this channel of a hyperstack, counting from 0")
        ->type_name("N");
    command.add_option("--time", planes.time, "Only this time point of a hyperstack, counting from 0")->type_name("N");
    command.add_option("--axes", planes.axes, "What the axes of a .npy file are, such as zyx or tzcyx")
        ->type_name("LETTERS");
}

void declareDeviceOption(CLI::App& command, std::string& spec)
{
    command
        .add_option("--device", spec,
                    "auto, gpu, cpu, an index or part of a name; for a run also all, or several with commas")
        ->type_name("SPEC");
}

} // namespace ocellus
