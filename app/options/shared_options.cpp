#include "app/options/shared_options.h"

#include "engine/document/pipeline_file.h"
#include "engine/io/inputs.h"
#include "engine/ops/operation.h"
#include "engine/plan/memory_limit.h"

#include <CLI/CLI.hpp>

namespace ocellus::app {
namespace {

void declareMeasuringOptions(CLI::App& command, SharedOptions& options)
{
    command.add_option("--pixel-size", options.pixelSize, "Overrides the file's pixel size; in nm, um, mm or in")
        ->type_name("0.25um");
    command.add_option("--unit", options.unit, "The unit of the results: nm, um, mm, in or px")->type_name("UNIT");
    command
        .add_option("--frame-rate", options.frameRate, "Frames per second; overrides a file's rate, or sets a camera's")
        ->type_name("RATE");
    command
        .add_option("--region", options.regions, "A region of interest; also ellipse:X,Y,W,H or polygon:X,Y,X,Y,...")
        ->type_name("X,Y,W,H")
        ->allow_extra_args(false);
    command
        .add_option("--leave-out", options.excludedRegions, "A region to exclude; this and --region may be repeated")
        ->type_name("X,Y,W,H")
        ->allow_extra_args(false);
    command.add_flag("--drop-cut", options.excludesOnEdges, "Exclude objects on the edge of the image or a region");
    command.add_option("--score-limit", options.scoreLimit, "Exclude objects with a lower score")->type_name("SCORE");
    const auto addList = [&command](const char* name, std::vector<std::string>& texts, const char* type,
                                    const char* help) {
        return command.add_option(name, texts, help)->type_name(type)->allow_extra_args(false);
    };
    addList("--filter", options.filters, "COLUMN=MIN:MAX", "Keep the objects in this range; repeat it for more");
    addList("--count-line", options.countingLines, "X1,Y1,X2,Y2", "Count the tracks that cross it; repeat it for more");
    CLI::Option* groups =
        addList("--group", options.groups, "NAME=PATH", "Put a file or a folder in a group; repeat it for more");
    command.add_flag("--group-by-folder", options.groupsByFolder, "Make a group of each input's folder")
        ->excludes(groups);
    addList("--compare", options.comparedColumns, "COLUMN",
            "Compare it between groups, in place of the size; repeat it for more");
}

} // namespace

Pipeline SharedOptions::pipeline() const
{
    return document::pipelineFromArguments(ops::catalogue(), steps, pipelineFile);
}

std::vector<std::string> SharedOptions::inputPaths() const
{
    return inputs.empty() ? groupPaths() : inputs;
}

std::optional<std::size_t> SharedOptions::memoryLimit() const
{
    return plan::parseMemoryLimit(memory);
}

void declareOptions(CLI::App& command, SharedOptions& options)
{
    command.add_option("inputs", options.inputs, "Images, videos, stacks, folders, or camera:ID")->type_name("INPUT");
    command.add_option("--step", options.steps, "An operation and its settings; repeat it for more")
        ->type_name("OP KEY=VALUE");
    command.add_option("--pipeline", options.pipelineFile, "A saved pipeline, in place of --step")->type_name("FILE");
    command.add_flag("--allow-kernels", options.allowedKernels.all,
                     "Run a workspace's or pipeline's kernels, though you have not accepted them");
    command
        .add_option("--allow-checksum", options.allowedKernels.checksums,
                    "Allow only the kernel with this checksum; repeat it for more")
        ->type_name("SHA256")
        ->allow_extra_args(false);
    declareDeviceOption(command, options.device);
    command.add_option("--memory", options.memory, "The device memory limit, such as 512M")->type_name("SIZE");
    declareOptions(command, options.planes);
    declareMeasuringOptions(command, options);
}

void declareOptions(CLI::App& command, PlaneSelection& planes)
{
    command.add_option("--channel", planes.channel, "Only this channel of a hyperstack, counting from 0")
        ->type_name("N");
    command.add_option("--time", planes.time, "Only this time point of a hyperstack, counting from 0")->type_name("N");
    command.add_option("--series", planes.series, "Only this series of a file that holds several, counting from 0")
        ->type_name("N");
    command
        .add_option("--axes", planes.axes,
                    "What the axes of a .npy file or a plain Zarr array are, such as zyx or tzcyx")
        ->type_name("LETTERS");
}

void declareDeviceOption(CLI::App& command, std::string& spec)
{
    command
        .add_option("--device", spec,
                    "auto, gpu, cpu, an index or part of a name; for a run also all, or several with commas")
        ->type_name("SPEC");
}

} // namespace ocellus::app
