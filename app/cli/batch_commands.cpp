#include "app/cli/batch_commands.h"

#include "app/cli/commands.h"
#include "app/cli/parsing.h"

namespace ocellus::cli {
namespace {

CLI::Option* addFile(CLI::App& command, const char* name, std::string& path, const char* help)
{
    return command.add_option(name, path, help)->type_name("FILE");
}

void declareTables(CLI::App& command, batch::Outputs& outputs, std::string& csvStyle)
{
    for (const batch::Outputs::Table& table : batch::Outputs::allTables)
        addFile(command, table.option, outputs.*table.path, table.help);
    command.add_option("--csv-style", csvStyle, "plain, spreadsheet, or semicolon, which has decimal commas")
        ->type_name("STYLE");
}

void declareOutputs(CLI::App& command, RunOptions& options)
{
    batch::Outputs& outputs = options.outputs;
    addFile(command, "--out", outputs.pixels, "The filtered pixels: .npy, .tif, .zarr or .png");
    addFile(command, "--annotated", outputs.annotated, "The image with its detections: .png, .jpg, .tif, .svg or .mp4");
    addFile(command, "--overlay", outputs.overlay, "Only the detections, as vector graphics: .svg");
    command.add_flag("--scale-bar", options.hasScaleBar, "Draw it on annotated images");
    command.add_flag("--time-stamp", options.hasTimeStamp, "Draw it on annotated images");
    declareTables(command, outputs, options.csvStyle);
    addFile(command, "--region-stats", outputs.regionStatistics,
            "The area and intensity of each region, frame by frame: .csv");
    addFile(command, "--report", outputs.report, "An image, the statistics and the method: .pdf");
    addFile(command, "--trace", outputs.trace, "A timeline trace, for Perfetto: .json");
    addFile(command, "--save-workspace", options.savedWorkspace, "The inputs and the steps, for the window: .ocellus");
}

CLI::App& declareRun(CLI::App& program, RunOptions& options)
{
    CLI::App& command = *program.add_subcommand("run", "Run a pipeline on images, videos, stacks, folders or a camera");
    declareOptions(command, options);
    addFile(command, "--workspace", options.workspace, "Take the sources, the steps and the display from it");
    declareOutputs(command, options);
    command.add_flag("--print", options.prints, "Print the detections as CSV, frame by frame, besides any outputs");
    declareOptions(command, options.camera);
    command.add_flag("--require-gpu", options.requiresGpu, "Fail unless the device is a GPU");
    command.add_option("--frames", options.frames, "Only frames A up to B, counting from 0")->type_name("A:B");
    CLI::Option* shard =
        command.add_option("--shard", options.shard, "Run only shard I of N, counting from 0; see merge")
            ->type_name("I/N");
    command
        .add_option("--parts", options.partsFolder, "Write the shard's partial results there; merge writes the tables")
        ->type_name("FOLDER")
        ->needs(shard);
    command
        .add_flag("--resume", options.resumes,
                  "Save progress, so that the same command continues after an interruption")
        ->excludes(shard)
        ->excludes("--print");
    command.add_flag("--keep-going", options.keepsGoing, "Skip what cannot be read; the exit code is then still 1");
    CLI::Option* verifies =
        command.add_flag("--verify", options.verifies, "First check each step against its CPU reference");
    addFile(command, "--difference", options.difference, "Where --verify saves the difference image: .tif or .npy")
        ->needs(verifies);
    command.add_flag("--quiet", options.quiet, "Print only warnings and errors");
    command.footer("An output's name may hold {name} and {index}. With no output, detections are printed as CSV.");
    return command;
}

void addMerge(CLI::App& program, const std::stop_token& stop)
{
    struct Options {
        std::vector<std::string> parts;
        batch::Outputs tables;
        std::string csvStyle = "plain";
    };
    const auto options = std::make_shared<Options>();
    CLI::App& command = *program.add_subcommand("merge", "Join the results of a run's shards, and track them");
    command.add_option("parts", options->parts, "The .json results of all shards, in any order")
        ->type_name("PART")
        ->required();
    declareTables(command, options->tables, options->csvStyle);
    command.add_flag("--quiet")->description("No effect: merge prints only errors");
    command.callback([options, stop] { mergeParts(options->parts, options->tables, options->csvStyle, stop); });
}

/// Parses the arguments of `run`. A leading "run" is removed from `arguments`.
RunOptions parseRun(std::vector<std::string>& arguments)
{
    if (arguments.front() == "run")
        arguments.erase(arguments.begin());
    RunOptions options;
    CLI::App program;
    declareRun(program, options);
    std::vector<std::string> reversed(arguments.rbegin(), arguments.rend());
    reversed.emplace_back("run");
    try {
        program.parse(reversed);
    } catch (const CLI::ParseError& error) {
        throw usageErrorFor(program, error);
    }
    return options;
}

/// Cluster nodes may not see this user's preferences, so pass the accepted kernels' checksums to the shards.
void forwardAllowedKernels(SubmitOptions& options)
{
    if (!options.run.takesStepsFromFile())
        return;
    for (const std::string& checksum : sandbox::kernelChecksumsOf(options.run.document().pipeline)) {
        if (!options.run.allowedKernels.covers(checksum))
            options.runArguments.insert(options.runArguments.begin(), "--allow-checksum=" + checksum);
    }
}

void addSubmit(CLI::App& program, const std::stop_token& stop)
{
    const auto options = std::make_shared<SubmitOptions>();
    CLI::App& command = *program.add_subcommand("submit", "Run in shards on Slurm, and merge them");
    command.add_option("--shards", options->shards, "How many tasks share the frames")
        ->type_name("N")
        ->required()
        ->check(CLI::Range(1, Shard::maxShards).description(""));
    command.add_option("--sbatch", options->sbatch, "An option for sbatch, such as --gres=gpu:1; repeat it for more")
        ->type_name("ARG")
        ->allow_extra_args(false);
    command.add_flag("--wait", options->waits, "Wait for the jobs, and fail if they do");
    command.add_flag("--dry-run", options->isDryRun, "Only print the scripts and the calls of sbatch");
    command.add_option("arguments", options->runArguments, "After --, the arguments of run")
        ->type_name("ARG")
        ->required();
    command.footer("Repeating the command runs only the missing shards.");
    command.callback([options, stop] {
        options->run = parseRun(options->runArguments);
        forwardAllowedKernels(*options);
        submit(*options, stop);
    });
}

} // namespace

void addBatchCommands(CLI::App& program, const std::stop_token& stop)
{
    const auto options = std::make_shared<RunOptions>();
    declareRun(program, *options).callback([options, stop] { run(*options, stop); });
    addMerge(program, stop);
    addSubmit(program, stop);
}

} // namespace ocellus::cli
