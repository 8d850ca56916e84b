#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "engine/child/child.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/core/version.h"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace ocellus::cli {
namespace {

void addRun(CLI::App& program, const std::stop_token& stop)
{
    const auto options = std::make_shared<RunOptions>();
    CLI::App& command = *program.add_subcommand("run", "Run a pipeline on pictures, videos, stacks or folders");
    declareOptions(command, *options);
    command.add_option("--workspace", options->workspace, "Take the sources, the steps and the display from it")
        ->type_name("FILE");
    command.add_option("--out", options->outputs.pixels, "The filtered pixels: .npy, .tif or .png")->type_name("FILE");
    command
        .add_option("--annotated", options->outputs.annotated,
                    "The picture with its findings: .png, .jpg, .tif, .svg or .mp4")
        ->type_name("FILE");
    command.add_option("--overlay", options->outputs.overlay, "The findings alone, as a drawing: .svg")
        ->type_name("FILE");
    command.add_option("--results", options->outputs.results, "The findings: .json or .csv")->type_name("FILE");
    command
        .add_option("--appearances", options->outputs.appearances, "When the object of a match step is in view: .csv")
        ->type_name("FILE");
    command.add_option("--summary", options->outputs.summary, "Statistics of the sizes, a row for each source: .csv")
        ->type_name("FILE");
    command.add_option("--tracks", options->outputs.tracks, "A row for each track: .csv")->type_name("FILE");
    command.add_option("--rois", options->outputs.rois, "The circles, for ImageJ's ROI Manager: .zip")
        ->type_name("FILE");
    command.add_option("--report", options->outputs.report, "A picture, the statistics and the method: .pdf")
        ->type_name("FILE");
    command.add_option("--csv-style", options->csvStyle, "plain, spreadsheet, or semicolon, which has decimal commas")
        ->type_name("STYLE");
    command.add_flag("--scale-bar", options->hasScaleBar, "Draw one into annotated pictures");
    command.add_flag("--time-stamp", options->hasTimeStamp, "Draw one into annotated pictures");
    command.add_option("--trace", options->outputs.trace, "What the queues did, for Perfetto: .json")
        ->type_name("FILE");
    command
        .add_option("--save-workspace", options->savedWorkspace, "The inputs and the steps, for the window: .ocellus")
        ->type_name("FILE");
    command.add_flag("--require-gpu", options->requiresGpu, "Fail unless the device is a GPU");
    command.add_option("--frames", options->frames, "Only frames A up to B, counting from 0")->type_name("A:B");
    command.add_flag("--keep-going", options->keepsGoing, "Skip what cannot be read; the exit code is then still 1");
    CLI::Option* verifies =
        command.add_flag("--verify", options->verifies, "First check each step against its CPU reference");
    command
        .add_option("--difference", options->difference, "Where --verify saves the size of the errors: .tif or .npy")
        ->type_name("FILE")
        ->needs(verifies);
    command.add_flag("--quiet", options->quiet, "Print only warnings and errors");
    command.footer("An output's name may hold {name} and {index}. With no output, findings are printed as CSV.");
    command.callback([options, stop] { run(*options, stop); });
}

void addBench(CLI::App& program, const std::stop_token& stop)
{
    const auto options = std::make_shared<BenchOptions>();
    CLI::App& command = *program.add_subcommand("bench", "Time the operations on a device");
    command.add_option("cases", options->cases, "Such as canny or convolve-7; all if none is given")->type_name("CASE");
    declareDeviceOption(command, options->device);
    command.add_option("--photo", options->pictures.photo, "For canny, lines, segments and features")
        ->type_name("FILE");
    command.add_option("--beads", options->pictures.beads, "For circles")->type_name("FILE");
    command.add_flag("--json", options->asJson, "Print JSON, with each kernel's time");
    command.add_flag("--no-peers", options->skipsPeers, "Do not time OpenCV");
    command.add_flag("--tune", options->tunes, "Search for the kernel shapes that suit this device, and keep them");
    command.callback([options, stop] { bench(*options, stop); });
}

void addTune(CLI::App& program, const std::stop_token& stop)
{
    const auto options = std::make_shared<TuneOptions>();
    CLI::App& command = *program.add_subcommand("tune", "Time variants of your own kernel against each other");
    command.add_option("kernel", options->file, "Its source")->type_name("F.cl")->required();
    command.add_option("input", options->input, "What it runs on")->type_name("INPUT")->required();
    command.add_option("--define", options->defines, "Values to try for a macro; repeat it for more")
        ->type_name("NAME=A,B,C")
        ->allow_extra_args(false);
    command.add_option("--local", options->groups, "Group sizes to try")->type_name("8x8,16x16");
    command.add_option("--against", options->rival, "Another version of it")->type_name("G.cl");
    command.add_option("--set", options->settings, "A setting of the kernel step; repeat it for more")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--frame", options->frame, "Of a video or a stack, counting from 0")->type_name("N");
    declareOptions(command, options->planes);
    declareDeviceOption(command, options->device);
    command.add_flag("--json", options->asJson, "Print JSON");
    command.callback([options, stop] { tuneKernel(*options, stop); });
}

void addAccuracy(CLI::App& program, const std::stop_token& stop)
{
    const auto device = std::make_shared<std::string>("auto");
    const auto seed = std::make_shared<int>(1);
    CLI::App& command = *program.add_subcommand("accuracy", "Score the detectors beside OpenCV's, on generated scenes");
    declareDeviceOption(command, *device);
    command.add_option("--seed", *seed, "Another gives other scenes")->type_name("N");
    command.callback([device, seed, stop] { accuracy(*device, *seed, stop); });
}

void addQueries(CLI::App& program, const std::stop_token& stop)
{
    struct Query {
        std::string subject, path;
        PlaneChoice planes;
        bool asJson = false, asMarkdown = false, tests = false;
    };
    const auto query = std::make_shared<Query>();
    const auto add = [&](const char* name, const char* help, std::function<void()> action) {
        CLI::App* command = program.add_subcommand(name, help)->callback(std::move(action));
        command->add_flag("--json", query->asJson, "Print JSON");
        return command;
    };
    CLI::App* describe = add("info", "Show an input's size, type and frames",
                             [query] { info(query->subject, query->planes, query->asJson); });
    describe->add_option("input", query->subject, "A file or a folder")->required();
    declareOptions(*describe, query->planes);
    add("devices", "List the OpenCL devices", [query, stop] {
        devices(query->asJson, query->tests, stop);
    })->add_flag("--self-test", query->tests, "Check every family of kernels on each, and measure it again");

    CLI::App* listOps = add("ops", "List the operations and their settings", [query] {
        const Listing plain = query->asMarkdown ? Listing::Markdown : Listing::Text;
        ops(query->subject, query->asJson ? Listing::Json : plain);
    });
    listOps->add_option("operation", query->subject, "Only this one");
    listOps->add_flag("--markdown", query->asMarkdown, "Print the manual's page");

    CLI::App* writeSample = program.add_subcommand("sample", "Write a generated sample, or list them");
    writeSample->add_option("name", query->subject, "Which one");
    writeSample->add_option("file", query->path, "Where to write it");
    writeSample->callback([query] { sample(query->subject, query->path); });

    CLI::App* writeExample = program.add_subcommand("example", "Write an example of a kernel, or list them");
    writeExample->add_option("name", query->subject, "Which one");
    writeExample->add_option("folder", query->path, "Where to write it; by default, one of its name");
    writeExample->callback([query] { example(query->subject, query->path); });
}

/// CLI11 would only say that a word was not expected.
Error explain(const CLI::App& program, const CLI::ParseError& error)
{
    const std::vector<CLI::App*> chosen = program.get_subcommands();
    const std::vector<std::string> strays = program.remaining(true);
    if (strays.empty() || (!chosen.empty() && !strays.front().starts_with("--")))
        return {Fault::Usage, "{}. See --help.", error.what()};

    std::vector<std::string> names;
    if (chosen.empty()) {
        for (const CLI::App* command : program.get_subcommands({}))
            names.push_back(command->get_name());
    } else {
        for (const CLI::Option* option : chosen.front()->get_options(&CLI::Option::nonpositional))
            names.push_back(option->get_name());
    }
    return {Fault::Usage, "There is no {} \"{}\". {}", chosen.empty() ? "command" : "option", strays.front(),
            suggestion(strays.front(), std::vector<std::string_view>(names.begin(), names.end()))};
}

int execute(int argc, char** argv)
{
    const std::stop_token stop = watchForInterruption();
    CLI::App program("GPU image analysis in batches, on the engine of the Ocellus workbench.", "ocellus-cli");
    program.set_version_flag("--version", fmt::format("Ocellus {}", version()));
    program.require_subcommand(1);
    addRun(program, stop);
    addQueries(program, stop);
    addTune(program, stop);
    addBench(program, stop);
    addAccuracy(program, stop);
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        throw explain(program, error);
    }
    if (stop.stop_requested())
        std::fputs("Interrupted.\n", stderr);
    return interruptionExitCode();
}

} // namespace
} // namespace ocellus::cli

int main(int argc, char** argv)
{
    ocellus::serveIfChild(argc, argv);
    try {
        return ocellus::cli::execute(argc, argv);
    } catch (...) {
        const ocellus::Error error = ocellus::currentError();
        std::fprintf(stderr, "Error: %s\n", error.what());
        return static_cast<int>(error.fault());
    }
}
