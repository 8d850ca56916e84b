#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/fonts.h"
#include "engine/core/text.h"
#include "engine/devices/census.h"
#include "engine/document/workspace_file.h"
#include "engine/io/picture_writer.h"
#include "engine/io/results_writer.h"
#include "engine/ops/operation.h"
#include "engine/run/batch.h"
#include "engine/run/executor.h"
#include "engine/verify/verify.h"

#include <charconv>
#include <list>
#include <utility>

namespace ocellus::cli {
namespace {

/// "A:B", where either may be left out. As in Python, a B past the end stops at the end.
FrameRange parseFrames(std::string_view text, int count)
{
    const std::vector<std::string_view> parts = split(text.empty() ? ":" : text, ':');
    const auto numberOf = [&](std::string_view part, int fallback) {
        int number = fallback;
        const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), number);
        if (parts.size() != 2 || (!part.empty() && (error != std::errc{} || end != part.data() + part.size())))
            throw Error(Fault::Usage, "--frames must be A:B, counting from 0 and leaving B out, not \"{}\"", text);
        return number;
    };
    return {numberOf(parts.front(), 0), std::min(numberOf(parts.back(), count), count)};
}

std::vector<DeviceInfo> devicesFor(const RunOptions& options, const Census& census, Console& console)
{
    const auto [devices, warnings] = chooseSoundDevices(census, options.device);
    for (const std::string& warning : warnings)
        console.warn(warning);
    for (const DeviceInfo& device : devices) {
        if (options.requiresGpu && device.type != DeviceType::Gpu) {
            throw Error(Fault::Device,
                        "--require-gpu was given, but the OpenCL device \"{}\" is no GPU. Install your graphics card's "
                        "OpenCL driver; \"ocellus-cli devices\" lists what was found.{}",
                        device.name, asLines(census.advice));
        }
    }
    const bool fellBack =
        options.device == "auto" && std::ranges::count(census.devices, DeviceType::Gpu, &DeviceInfo::type) == 0;
    for (const DeviceInfo& device : devices)
        console.say(fmt::format("Device: {} ({}{}){}", device.label, nameOf(device.type),
                                fellBack ? "; no GPU was found" : "", fellBack ? asLines(census.advice) : ""));
    return devices;
}

void saveDifference(std::span<const StepVerdict> verdicts, const std::string& path, Console& console)
{
    const StepVerdict* verdict = mostTelling(verdicts);
    if (!verdict) {
        console.warn("No step that was checked makes a picture, so there is no difference to save.");
        return;
    }
    verdict->saveDifference(path);
    console.say(
        fmt::format("The difference of step {} on frame {} is in {}.", verdict->step + 1, verdict->frame, path));
}

/// On each device. False if it was stopped.
bool verifyOn(std::span<Executor* const> executors, Verification request, const std::string& differencePath,
              Console& console)
{
    request.onHeadway = [&](const Headway& headway) { console.showProgress("Verifying", headway.done, headway.total); };
    std::vector<StepVerdict> all;
    std::vector<std::string> differences;
    for (Executor* executor : executors) {
        const std::optional<std::vector<StepVerdict>> verdicts = verify(*executor, request);
        if (!verdicts)
            return false;
        for (const StepVerdict& verdict : *verdicts) {
            const std::string line = (executors.size() > 1 ? executor->device().label + ": " : "") + verdict.describe();
            if (verdict.outcome == StepVerdict::Outcome::Differs)
                differences.push_back(line);
            else if (verdict.outcome == StepVerdict::Outcome::Unchecked)
                console.warn(line);
            else
                console.say(line);
            all.push_back(verdict);
        }
    }
    if (!differencePath.empty())
        saveDifference(all, differencePath, console);
    if (!differences.empty())
        throw Error(Fault::Difference, "--verify found a difference, so no output was written.{}",
                    asLines(differences));
    return true;
}

/// Inputs that are given beside a workspace take the place of its sources.
Document documentFor(const RunOptions& options)
{
    if (!options.workspace.empty() && (!options.steps.empty() || !options.pipelineFile.empty()))
        throw Error(Fault::Usage, "A --workspace has its own steps, so it does not go with --step or --pipeline");
    Document document = options.workspace.empty() ? Document{.pipeline = options.pipeline()}
                                                  : loadWorkspace(catalogue(), options.workspace);
    if (!options.inputs.empty()) {
        document.sources.clear();
        document.outlook = {};
        for (const std::string& path : options.inputs)
            document.sources.push_back({path});
    }
    for (Input& source : document.sources) {
        if (options.planes != PlaneChoice{})
            source.planes = options.planes;
    }
    document.protocol = options.over(document.protocol);
    document.appearance.hasScaleBar |= options.hasScaleBar;
    document.appearance.hasTimeStamp |= options.hasTimeStamp;
    if (document.sources.empty())
        throw Error(Fault::Usage, "run needs a picture, a video or a folder. Inputs go before the first --step.");
    return document;
}

void checkSavedWorkspace(const std::string& path)
{
    if (extensionOf(path) != workspaceEnding)
        throw Error(Fault::Usage, "\"{}\" must end in {}", path, workspaceEnding);

    const StagedFile canBeWritten(path);
}

} // namespace

void run(const RunOptions& options, const std::stop_token& stop)
{
    const Document document = documentFor(options);
    Batch batch{.inputs =
                    std::make_shared<Inputs>(document.sources, options.keepsGoing ? BadFiles::Defer : BadFiles::Refuse),
                .pipeline = document.pipeline,
                .outputs = options.outputs,
                .appearance = document.appearance,
                .protocol = document.protocol,
                .csvStyle = choiceNamed<CsvStyle>(csvStyleNames, "--csv-style", options.csvStyle)};
    for (const std::string& path : {options.pipelineFile, options.workspace}) {
        if (!path.empty())
            batch.otherInputs.push_back(path);
    }
    if (!options.savedWorkspace.empty()) {
        checkSavedWorkspace(options.savedWorkspace);
        batch.otherOutputs.push_back(options.savedWorkspace);
    }
    if (!options.difference.empty()) {
        pictureFormatOf(options.difference, PictureUse::Measured, 1);
        batch.otherOutputs.push_back(options.difference);
    }
    batch.frames = parseFrames(options.frames, batch.inputs->frameCount());
    const std::optional<std::size_t> memoryLimit = options.memoryLimit();
    checkBatch(batch);
    const std::shared_ptr<void> fonts = batch.needsFonts() ? loadFonts() : nullptr;

    Console console(options.quiet);
    const Census census = takeCensus();
    std::list<Executor> opened;
    std::vector<Executor*> executors;
    for (const DeviceInfo& device : devicesFor(options, census, console)) {
        executors.push_back(&opened.emplace_back(
            device, [&](int done, int total) { console.showProgress("Compiling kernels", done, total); }));
        executors.back()->limitMemory(memoryLimit);
    }
    if (options.verifies &&
        !verifyOn(executors, {batch.inputs, batch.frames, batch.pipeline, census.devices, options.keepsGoing, stop},
                  options.difference, console))
        return;

    const bool printsFindings = options.outputs.ofFrames().empty();
    const FindingsCsv csv(csvLayoutOf(batch));
    std::string header = csv.header();
    int skipped = 0;
    BatchObserver observer{.onWarning = [&](const std::string& text) { console.warn(text); }};
    observer.onEstimate = [&](const MemoryEstimate& memory) { console.say("Memory: " + memory.describe()); };
    observer.onBuildLog = [&](const std::string& path, const std::string& log) {
        console.say(fmt::format("{} was built, with this log:\n{}", path, log));
    };
    if (printsFindings)
        observer.onFrame = [&](const FrameResult& result) { print(std::exchange(header, {}) + csv.rows(result)); };
    if (!printsFindings || !printsToTerminal()) {
        observer.onHeadway = [&](const Headway& headway) {
            constexpr std::array names{"Frames", "Slices", "Tiles"};
            console.showProgress(names.at(static_cast<std::size_t>(headway.unit)), headway.done, headway.total);
        };
    }
    if (options.keepsGoing) {
        observer.onSkipped = [&](int index, const Error& cause) {
            ++skipped;
            console.warn(fmt::format("Skipped frame {}. {}", index, cause.what()));
        };
    }
    if (!runBatch(Fleet(executors), batch, observer, stop))
        return;
    if (!options.savedWorkspace.empty())
        saveWorkspace(document, options.savedWorkspace);
    if (skipped > 0)
        throw Error(Fault::File, "{} of {} frames could not be read, and were left out", skipped, batch.frames.size());
}

} // namespace ocellus::cli
