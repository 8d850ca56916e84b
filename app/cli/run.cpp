#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/fonts.h"
#include "engine/batch/batch.h"
#include "engine/diagnostics/devices/first_run.h"
#include "engine/diagnostics/devices/kernel_families.h"
#include "engine/diagnostics/verify/verify.h"
#include "engine/document/workspace_file.h"
#include "engine/ops/operation.h"
#include "engine/runtime/executor.h"
#include "engine/shards/sharded_run.h"
#include "engine/shards/sharding.h"

#include <list>
#include <utility>

namespace ocellus::cli {
namespace {

/// Returns no devices if stopped.
std::vector<DeviceInfo> devicesFor(const RunOptions& options, const Pipeline& pipeline,
                                   const DeviceDiscovery& discovery, Console& console, const std::stop_token& stop)
{
    // Skip the self-test with --verify, which checks the same kernels on the real frames and names the step.
    const auto [devices, warnings] =
        chooseTestedDevices(discovery, options.device, familiesOf(options.verifies ? Pipeline() : pipeline), stop,
                            [&](int done, int total) { console.showProgress("Testing kernels", done, total); })
            .value_or(DeviceChoice());
    for (const std::string& warning : warnings)
        console.warn(warning);
    for (const DeviceInfo& device : devices) {
        if (options.requiresGpu && device.type != DeviceType::Gpu) {
            throw Error(ErrorKind::Device,
                        "--require-gpu was given, but the OpenCL device \"{}\" is no GPU. Install your graphics card's "
                        "OpenCL driver; \"ocellus-cli devices\" lists what was found.{}",
                        device.name, asLines(discovery.advice));
        }
    }
    const bool fellBack =
        options.device == "auto" && std::ranges::count(discovery.devices, DeviceType::Gpu, &DeviceInfo::type) == 0;
    for (const DeviceInfo& device : devices)
        console.info(fmt::format("Device: {} ({}{}){}", device.label, nameOf(device.type),
                                 fellBack ? "; no GPU was found" : "", fellBack ? asLines(discovery.advice) : ""));
    return devices;
}

void saveDifference(std::span<const StepVerdict> verdicts, const std::string& path, Console& console)
{
    const StepVerdict* verdict = worstImageVerdict(verdicts);
    if (!verdict) {
        console.warn("No step that was checked makes an image, so there is no difference to save.");
        return;
    }
    verdict->saveDifference(path);
    console.info(
        fmt::format("The difference of step {} on frame {} is in {}.", verdict->step + 1, verdict->frame, path));
}

/// Verifies on each device. Returns false if stopped.
bool verifyOn(std::span<Executor* const> executors, VerifyRequest request, const std::string& differencePath,
              Console& console)
{
    request.onProgress = [&](const Progress& progress) {
        console.showProgress("Verifying", progress.done, progress.total);
    };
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
                console.info(line);
            all.push_back(verdict);
        }
    }
    if (!differencePath.empty())
        saveDifference(all, differencePath, console);
    if (!differences.empty())
        throw Error(ErrorKind::Difference, "--verify found a difference, so no output was written.{}",
                    asLines(differences));
    return true;
}

Batch selectedShardOf(const Batch& whole, const RunOptions& options)
{
    if (options.shard.empty())
        return whole;
    const Shard shard = Shard::parse(options.shard);
    if (options.partsFolder.empty())
        return shardOf(whole, shard);
    return shardOf(whole, shard, ShardedRun::partPath(options.partsFolder, shard.index));
}

/// Saving a workspace marks the kernels given with --step as accepted, but not those that came from a file.
std::vector<std::string> ownKernelsToSave(const Document& document, const RunOptions& options)
{
    if (options.savedWorkspace.empty() || options.takesStepsFromFile())
        return {};
    return kernelChecksumsOf(document.pipeline);
}

BatchObserver observerOn(Console& console, int* skipped)
{
    BatchObserver observer{.onWarning = [&](const std::string& text) { console.warn(text); }};
    observer.onEstimate = [&](const MemoryEstimate& memory) { console.info("Memory: " + memory.describe()); };
    observer.onBuildLog = [&](const std::string& path, const std::string& log) {
        console.info(fmt::format("{} was built, with this log:\n{}", path, log));
    };
    observer.onProgress = [&](const Progress& progress) {
        constexpr std::array names{"Frames", "Slices", "Tiles"};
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

void addCsvPrinting(BatchObserver& observer, const Batch& batch)
{
    const DetectionsCsv csv(csvLayoutOf(batch));
    observer.onFrame = [csv, header = csv.header()](const FrameResult& result) mutable {
        print(std::exchange(header, {}) + csv.rows(result));
    };
    if (printsToTerminal())
        observer.onProgress = nullptr;
}

} // namespace

void run(const RunOptions& options, const std::stop_token& stop)
{
    const Document document = options.document();
    const Batch batch = selectedShardOf(options.batchOf(document), options);
    const std::optional<std::size_t> memoryLimit = options.memoryLimit();
    checkBatch(batch);
    const std::optional<ShardedRun> resumable =
        options.resumes ? std::optional(ShardedRun(batch, shardCountForResume(batch.frames))) : std::nullopt;
    const std::vector<std::string> savedKernels = ownKernelsToSave(document, options);
    const std::shared_ptr<void> fonts = batch.needsFonts() ? loadFonts() : nullptr;

    Console console(options.quiet);
    const DeviceDiscovery discovery = discoverDevices();
    std::list<Executor> opened;
    std::vector<Executor*> executors;
    for (const DeviceInfo& device : devicesFor(options, batch.pipeline, discovery, console, stop)) {
        executors.push_back(&opened.emplace_back(
            device, [&](int done, int total) { console.showProgress("Compiling kernels", done, total); }));
        executors.back()->limitMemory(memoryLimit);
    }
    if (executors.empty())
        return;
    if (options.verifies && batch.frames.size() > 0 &&
        !verifyOn(executors, {batch.inputs, batch.frames, batch.pipeline, discovery.devices, options.keepsGoing, stop},
                  options.difference, console))
        return;

    int skipped = 0;
    BatchObserver observer = observerOn(console, options.keepsGoing ? &skipped : nullptr);
    if (options.outputs.framePaths().empty())
        addCsvPrinting(observer, batch);
    if (resumable) {
        if (const int done = resumable->shardCount() - static_cast<int>(resumable->missing().size()); done > 0)
            console.info(fmt::format("Resuming: {} of {} parts are done.", done, resumable->shardCount()));
        const std::optional<MergeResult> merged = resumable->finishOn(MultiDeviceExecutor(executors), observer, stop);
        if (!merged)
            return;
        skipped = merged->skipped;
    } else if (!runBatch(MultiDeviceExecutor(executors), batch, observer, stop)) {
        return;
    }
    if (!options.savedWorkspace.empty())
        saveWorkspace(document, options.savedWorkspace);
    std::ranges::for_each(savedKernels, acceptKernel);
    checkNoneSkipped(skipped, batch.frames.size());
}

} // namespace ocellus::cli
