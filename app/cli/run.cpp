#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/fonts.h"
#include "engine/batch/batch.h"
#include "engine/batch/measurement_setup.h"
#include "engine/diagnostics/devices/first_run.h"
#include "engine/diagnostics/devices/kernel_families.h"
#include "engine/diagnostics/verify/verify.h"
#include "engine/document/workspace_file.h"
#include "engine/ops/operation.h"
#include "engine/platform/interruption.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/setting_file_cache.h"
#include "engine/shards/sharded_run.h"
#include "engine/shards/sharding.h"
#include "ui/preferences/preferences.h"

#include <list>
#include <utility>

namespace ocellus::cli {
namespace {

/// Returns no devices if stopped.
std::vector<opencl::DeviceInfo> devicesFor(const RunOptions& options, const Pipeline& pipeline,
                                           const devices::DeviceDiscovery& discovery, Console& console,
                                           const std::stop_token& stop)
{
    // Skip the self-test with --verify, which checks the same kernels on the real frames and names the step.
    const auto [devices, warnings] =
        devices::chooseTestedDevices(discovery, options.device,
                                     devices::familiesOf(options.verifies ? Pipeline() : pipeline), stop,
                                     [&](int done, int total) { console.showProgress("Testing kernels", done, total); })
            .value_or(devices::DeviceChoice());
    for (const std::string& warning : warnings)
        console.warn(warning);
    for (const opencl::DeviceInfo& device : devices) {
        if (options.requiresGpu && device.type != opencl::DeviceType::Gpu) {
            throw Error(ErrorKind::Device,
                        "--require-gpu was given, but the OpenCL device \"{}\" is no GPU. Install your graphics card's "
                        "OpenCL driver; \"ocellus-cli devices\" lists what was found.{}",
                        device.name, devices::asLines(discovery.advice));
        }
    }
    const bool fellBack = options.device == "auto" && std::ranges::count(discovery.devices, opencl::DeviceType::Gpu,
                                                                         &opencl::DeviceInfo::type) == 0;
    for (const opencl::DeviceInfo& device : devices)
        console.info(fmt::format("Device: {} ({}{}){}", device.label, nameOf(device.type),
                                 fellBack ? "; no GPU was found" : "",
                                 fellBack ? devices::asLines(discovery.advice) : ""));
    return devices;
}

void saveDifference(std::span<const verify::StepVerdict> verdicts, const std::string& path, Console& console)
{
    const verify::StepVerdict* verdict = verify::worstImageVerdict(verdicts);
    if (!verdict) {
        console.warn("No step that was checked makes an image, so there is no difference to save.");
        return;
    }
    verdict->saveDifference(path);
    console.info(
        fmt::format("The difference of step {} on frame {} is in {}.", verdict->step + 1, verdict->frame, path));
}

/// Verifies on each device. Returns false if stopped.
bool verifyOn(std::span<runtime::Executor* const> executors, verify::VerifyRequest request,
              const std::string& differencePath, Console& console)
{
    request.onProgress = [&](const runtime::Progress& progress) {
        console.showProgress("Verifying", progress.done, progress.total);
    };
    std::vector<verify::StepVerdict> all;
    std::vector<std::string> differences;
    for (runtime::Executor* executor : executors) {
        const std::optional<std::vector<verify::StepVerdict>> verdicts = verify::verify(*executor, request);
        if (!verdicts)
            return false;
        for (const verify::StepVerdict& verdict : *verdicts) {
            const std::string line = (executors.size() > 1 ? executor->device().label + ": " : "") + verdict.describe();
            if (verdict.outcome == verify::StepVerdict::Outcome::Differs)
                differences.push_back(line);
            else if (verdict.outcome == verify::StepVerdict::Outcome::Unchecked)
                console.warn(line);
            else
                console.info(line);
            all.push_back(verdict);
        }
    }
    if (!differencePath.empty())
        saveDifference(all, differencePath, console);
    if (!differences.empty())
        throw Error(ErrorKind::Difference, "--verify found a difference, so no output was written.{}",
                    devices::asLines(differences));
    return true;
}

batch::Batch selectedShardOf(const batch::Batch& whole, const RunOptions& options)
{
    if (options.shard.empty())
        return whole;
    const Shard shard = Shard::parse(options.shard);
    if (options.partsFolder.empty())
        return shards::shardOf(whole, shard);
    return shards::shardOf(whole, shard, shards::ShardedRun::partPath(options.partsFolder, shard.index));
}

/// Saving a workspace marks the kernels given with --step as accepted, but not those that came from a file.
std::vector<std::string> ownKernelsToSave(const document::Document& document, const RunOptions& options)
{
    if (options.savedWorkspace.empty() || options.takesStepsFromFile())
        return {};
    return sandbox::kernelChecksumsOf(document.pipeline);
}

batch::BatchObserver observerOn(Console& console, int* skipped)
{
    batch::BatchObserver observer{.onWarning = [&](const std::string& text) { console.warn(text); }};
    observer.onEstimate = [&](const plan::MemoryEstimate& memory) { console.info("Memory: " + memory.describe()); };
    observer.onBuildLog = [&](const std::string& path, const std::string& log) {
        console.info(fmt::format("{} was built, with this log:\n{}", path, log));
    };
    observer.onProgress = [&](const runtime::Progress& progress) {
        constexpr std::array names{"Frames", "Slices", "Tiles", "Percent"};
        console.showProgress(names.at(static_cast<std::size_t>(progress.unit)), progress.done, progress.total);
    };
    if (skipped) {
        observer.onSkipped = [&console, skipped](int index, const Error& cause) {
            ++*skipped;
            console.warn(fmt::format("Skipped frame {}. {}", index, cause.what()));
        };
    }
    return observer;
}

void addCsvPrinting(batch::BatchObserver& observer, const batch::Batch& batch)
{
    // The header cannot be rewritten, so the first frame decides the columns.
    observer.onFrame = [csv = io::DetectionsCsv(batch::csvLayoutOf(batch)),
                        isFirst = true](const FrameResult& result) mutable {
        if (std::exchange(isFirst, false)) {
            csv.addColumnsOf(result.detections);
            print(csv.header());
        }
        print(csv.rows(result));
    };
    if (printsToTerminal())
        observer.onProgress = nullptr;
}

/// Returns false if stopped before the camera started. Ctrl-C is otherwise the normal end.
bool runLive(batch::LiveBatch& live, std::span<runtime::Executor* const> executors, const batch::Batch& batch,
             const batch::BatchObserver& observer, Console& console, const std::stop_token& stop)
{
    if (executors.size() > 1)
        console.warn(fmt::format("A camera runs on one device, so only {} is used.", executors[0]->device().label));
    console.info(fmt::format("Camera: {}, {}", live.camera().name, live.camera().describe()));
    const std::optional<batch::LiveSummary> summary = live.run(*executors.front(), batch, observer, stop);
    if (!summary)
        return false;
    const auto report = [&console](const io::FrameCounts& counts, const std::string& text) {
        counts.dropped() > 0 || counts.taken == 0 ? console.warn(text) : console.info(text);
    };
    report(summary->counts, summary->describe());
    if (!summary->recordingText.empty())
        report(summary->recorded, summary->recordingText);
    if (summary->failure)
        throw Error(*summary->failure);
    if (summary->counts.taken > 0)
        platform::acceptInterruption();
    return true;
}

} // namespace

void run(const RunOptions& options, const std::stop_token& stop)
{
    const document::Document document = options.document();
    const std::unique_ptr<batch::LiveBatch> live = options.openCamera(document);
    const batch::Batch batch = selectedShardOf(options.batchOf(document, live.get()), options);
    const std::optional<std::size_t> memoryLimit = options.memoryLimit();
    live ? live->check(batch) : batch::checkBatch(batch);
    // A bad file of weights or the like is refused before the self-test, which can take a minute.
    runtime::SettingFileCache().withFilesRead(batch.pipeline);
    const std::optional<shards::ShardedRun> resumable =
        options.resumes ? std::optional(shards::ShardedRun(batch, shards::shardCountForResume(batch.frames)))
                        : std::nullopt;
    const std::vector<std::string> savedKernels = ownKernelsToSave(document, options);
    const std::shared_ptr<void> fonts = batch.needsFonts() ? loadFonts() : nullptr;

    Console console(options.quiet);
    const devices::DeviceDiscovery discovery = devices::discoverDevices();
    std::list<runtime::Executor> opened;
    std::vector<runtime::Executor*> executors;
    for (const opencl::DeviceInfo& device : devicesFor(options, batch.pipeline, discovery, console, stop)) {
        executors.push_back(&opened.emplace_back(
            device, [&](int done, int total) { console.showProgress("Compiling kernels", done, total); }));
        executors.back()->limitMemory(memoryLimit);
    }
    if (executors.empty())
        return;
    if (options.verifies && batch.frames.size() > 0 &&
        !verifyOn(executors,
                  {.source = batch.inputs,
                   .frames = batch.frames,
                   .pipeline = batch.pipeline,
                   .devices = discovery.devices,
                   .skipsUnreadable = options.keepsGoing,
                   .stop = stop,
                   .overrides = batch::inputOverridesOf(batch.pipeline, batch.measurementSettings)},
                  options.difference, console))
        return;

    int skipped = 0;
    batch::BatchObserver observer = observerOn(console, options.keepsGoing ? &skipped : nullptr);
    if (options.prints || (options.outputs.framePaths().empty() && options.camera.recording.empty()))
        addCsvPrinting(observer, batch);
    if (resumable) {
        if (const int done = resumable->shardCount() - static_cast<int>(resumable->missing().size()); done > 0)
            console.info(fmt::format("Resuming: {} of {} parts are done.", done, resumable->shardCount()));
        const std::optional<shards::MergeResult> merged =
            resumable->finishOn(runtime::MultiDeviceExecutor(executors), observer, stop);
        if (!merged)
            return;
        skipped = merged->skipped;
    } else if (live ? !runLive(*live, executors, batch, observer, console, stop)
                    : !batch::runBatch(runtime::MultiDeviceExecutor(executors), batch, observer, stop)) {
        return;
    }
    if (!options.savedWorkspace.empty())
        document::saveWorkspace(document, options.savedWorkspace);
    std::ranges::for_each(savedKernels, preferences::acceptKernel);
    checkNoneSkipped(skipped, batch.frames.size());
}

} // namespace ocellus::cli
