#include "app/cli/batch_commands.h"
#include "app/cli/commands.h"
#include "app/cli/parsing.h"
#include "app/options/man_page.h"
#include "engine/base/error.h"
#include "engine/base/version.h"
#include "engine/platform/environment.h"
#include "engine/platform/interruption.h"
#include "ui/preferences/preferences.h"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace ocellus::cli {
namespace {

void addBench(CLI::App& program, const std::stop_token& stop)
{
    const auto options = std::make_shared<BenchOptions>();
    CLI::App& command = *program.add_subcommand("bench", "Time the operations on a device");
    command.add_option("cases", options->cases, "Such as canny or convolve-7; all if none is given")->type_name("CASE");
    app::declareDeviceOption(command, options->device);
    command.add_option("--photo", options->images.photo, "The input image for canny, lines, segments and features")
        ->type_name("FILE");
    command.add_option("--beads", options->images.beads, "For circles")->type_name("FILE");
    command.add_flag("--json", options->asJson, "Print JSON, with each kernel's time");
    command.add_flag("--no-peers", options->skipsOpenCv, "Do not time OpenCV");
    command.add_flag("--tune", options->tunes, "Find the fastest kernel parameters for this device, and save them");
    command.callback([options, stop] { bench(*options, stop); });
}

void addTune(CLI::App& program, const std::stop_token& stop)
{
    const auto options = std::make_shared<TuneOptions>();
    CLI::App& command = *program.add_subcommand("tune", "Time variants of your own kernel against each other");
    command.add_option("kernel", options->file, "Its source")->type_name("F.cl")->required();
    command.add_option("input", options->input, "The image, video or stack to run it on")
        ->type_name("INPUT")
        ->required();
    command.add_option("--define", options->defines, "Values to try for a macro; repeat it for more")
        ->type_name("NAME=A,B,C")
        ->allow_extra_args(false);
    command.add_option("--local", options->groups, "Group sizes to try")->type_name("8x8,16x16");
    command.add_option("--against", options->otherFile, "Another version of the kernel to compare with")
        ->type_name("G.cl");
    command.add_option("--set", options->settings, "A setting of the kernel step; repeat it for more")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--frame", options->frame, "The frame of a video or stack, counting from 0")->type_name("N");
    app::declareOptions(command, options->planes);
    app::declareDeviceOption(command, options->device);
    command.add_flag("--json", options->asJson, "Print JSON");
    command.callback([options, stop] { tuneKernel(*options, stop); });
}

void addAccuracy(CLI::App& program, const std::stop_token& stop)
{
    const auto device = std::make_shared<std::string>("auto");
    const auto seed = std::make_shared<int>(1);
    CLI::App& command =
        *program.add_subcommand("accuracy", "Compare the detectors' accuracy with OpenCV's, on generated scenes");
    app::declareDeviceOption(command, *device);
    command.add_option("--seed", *seed, "The random seed of the scenes")->type_name("N");
    command.callback([device, seed, stop] { accuracy(*device, *seed, stop); });
}

void addQueries(CLI::App& program, const std::stop_token& stop)
{
    struct Query {
        std::string subject, path;
        PlaneSelection planes;
        bool asJson = false, asMarkdown = false, tests = false, searchesNetwork = false;
    };
    const auto query = std::make_shared<Query>();
    const auto add = [&](const char* name, const char* help, std::function<void()> action) {
        CLI::App* command = program.add_subcommand(name, help)->callback(std::move(action));
        command->add_flag("--json", query->asJson, "Print JSON");
        return command;
    };
    CLI::App* describe = add("info", "Show an input's size, type and frames",
                             [query] { info(query->subject, query->planes, query->asJson); });
    describe->add_option("input", query->subject, "A file, a folder or a camera")->required();
    app::declareOptions(*describe, query->planes);
    add("devices", "List the OpenCL devices", [query, stop] {
        devices(query->asJson, query->tests, stop);
    })->add_flag("--self-test", query->tests, "Test all kernels on each device, and measure its speed again");
    add("cameras", "List the cameras", [query] {
        cameras(query->searchesNetwork, query->asJson);
    })->add_flag("--network", query->searchesNetwork, "Also look for GigE Vision cameras, with a broadcast");

    CLI::App* listOps = add("ops", "List the operations and their settings", [query] {
        const ListFormat plain = query->asMarkdown ? ListFormat::Markdown : ListFormat::Text;
        ops(query->subject, query->asJson ? ListFormat::Json : plain);
    });
    listOps->add_option("operation", query->subject, "Only this one");
    listOps->add_flag("--markdown", query->asMarkdown, "Print the manual's page");

    CLI::App* writeSample = program.add_subcommand("sample", "Write a generated sample, or list them");
    writeSample->add_option("name", query->subject, "Which one");
    writeSample->add_option("file", query->path, "Where to write it");
    writeSample->callback([query] { sample(query->subject, query->path); });

    CLI::App* writeExample = program.add_subcommand("example", "Write an example of a kernel, or list them");
    writeExample->add_option("name", query->subject, "Which one");
    writeExample->add_option("folder", query->path, "Where to write it; by default, a folder with the example's name");
    writeExample->callback([query] { example(query->subject, query->path); });
}

int execute(int argc, char** argv)
{
    platform::setUpProcess();
    const std::stop_token stop = platform::watchForInterruption();
    preferences::useSharedPreferences();
    CLI::App program("GPU image analysis in batches, on the engine of the Ocellus workbench.", "ocellus-cli");
    program.set_version_flag("--version", fmt::format("Ocellus {}", version()));
    program.require_subcommand(1);
    addBatchCommands(program, stop);
    app::declareManPage(program, "ocellus");
    addQueries(program, stop);
    addTune(program, stop);
    addBench(program, stop);
    addAccuracy(program, stop);
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& error) {
        throw usageErrorFor(program, error);
    }
    if (platform::interruptionExitCode() != 0)
        std::fputs("Interrupted.\n", stderr);
    return platform::interruptionExitCode();
}

} // namespace
} // namespace ocellus::cli

int main(int argc, char** argv)
{
    try {
        return ocellus::cli::execute(argc, argv);
    } catch (...) {
        const ocellus::Error error = ocellus::currentError();
        std::fprintf(stderr, "Error: %s\n", error.what());
        return static_cast<int>(error.kind());
    }
}
