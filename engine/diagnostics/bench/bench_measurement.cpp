#include "engine/diagnostics/bench/bench_measurement.h"

#include "engine/diagnostics/bench/bench_images.h"
#include "engine/diagnostics/bench/bench_stack.h"
#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/diagnostics/bench/whole_run_files.h"
#include "engine/io/inputs.h"
#include "engine/ops/operation.h"
#include "engine/platform/files.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/memory_frame_source.h"

#include <algorithm>
#include <numeric>

namespace ocellus::bench {
namespace {

std::size_t countFound(const FrameResult& result, const Step& step)
{
    std::size_t count = 0;
    for (const Table& table : result.detections.tables)
        count += table.size();
    if (step.operation->role == OperationInfo::Role::Filter && result.image.type() == SampleType::UInt8)
        count += std::ranges::count(result.image.samples<std::uint8_t>(), 255);
    return count;
}

void addKernelTimes(std::span<const Span> spans, std::vector<KernelTime>& kernels)
{
    for (const Span& span : spans) {
        if (span.lane != Lane::Compute)
            continue;
        auto known = std::ranges::find(kernels, span.name, &KernelTime::name);
        if (known == kernels.end())
            known = kernels.insert(known, {span.name});
        known->milliseconds += inMilliseconds(span.duration());
    }
}

using SpanSink = std::function<void(std::span<const Span>)>;

/// Runs a case once. Returns its time, or nullopt if stopped.
using CaseRun = std::function<std::optional<Clock::duration>(const SpanSink&)>;

std::optional<BenchMeasurement> withTimings(BenchMeasurement measurement, const CaseRun& run)
{
    const std::optional<Timing> timing = timeRepeatedly([&] { return run({}); });
    if (!timing || !run([&](std::span<const Span> spans) { addKernelTimes(spans, measurement.kernels); }))
        return std::nullopt;
    measurement.timing = *timing;
    return measurement;
}

std::optional<BenchMeasurement> measureOnDevice(runtime::Executor& executor, runtime::Job job,
                                                const BenchMeasurement& known)
{
    // The latency covers only the last submission of a frame that needs several.
    const ops::Operation& operation = ops::operationOf(job.pipeline.front());
    const bool usesLatency = job.frames.size() == 1 && !operation.followUp && !operation.info.furtherInput;
    Clock::duration latency{};
    job.wantsPixels = false;
    job.onFrame = {};
    if (usesLatency)
        job.onFrame = [&latency](const FrameResult& result) { latency = result.latency; };
    return withTimings(known, [&](const SpanSink& onSpans) {
        const Clock::time_point start = Clock::now();
        job.onSpans = onSpans;
        return executor.run(job) ? std::optional(usesLatency ? latency : Clock::now() - start) : std::nullopt;
    });
}

std::optional<Timing> timeJob(runtime::Executor& executor, const runtime::Job& job)
{
    return timeRepeatedly([&] {
        const Clock::time_point start = Clock::now();
        return executor.run(job) ? std::optional(Clock::now() - start) : std::nullopt;
    });
}

std::optional<BenchMeasurement> measureStack(runtime::Executor& executor, const BenchCase& benchCase,
                                             BenchMeasurement known, const std::stop_token& stop)
{
    const platform::TemporaryFolder folder;
    const std::string tiff = folder.pathOf("stack.tif");
    const bool fromTiff = benchCase.input == BenchCase::Input::TiffStack;
    if (fromTiff)
        BenchStack::writeTiff(tiff);
    const auto pinned = std::make_shared<BenchStack>();
    known.frames = pinned->frameCount();
    runtime::Job job{.source = pinned, .frames = {0, known.frames}, .pipeline = benchCase.laterSteps, .stop = stop};
    if (!fromTiff)
        known.floor = timeJob(executor, job);
    job.pipeline = benchCase.pipeline();
    job.reuse = runtime::Reuse::Input;
    return withTimings(known, [&](const SpanSink& onSpans) {
        const Clock::time_point start = Clock::now();
        job.onSpans = onSpans;
        if (fromTiff)
            job.source = std::make_shared<io::Inputs>(std::span(&tiff, 1));
        return executor.run(job) ? std::optional(Clock::now() - start) : std::nullopt;
    });
}

std::optional<BenchMeasurement> measureWholeRun(runtime::Executor& executor, const BenchCase& benchCase,
                                                const Image& image, BenchMeasurement known,
                                                const batch::Renderer* renderer, const std::stop_token& stop)
{
    WholeRun run = benchCase.files;
    known.frames = run.frames /= executor.device().type == opencl::DeviceType::Cpu ? 10 : 1;
    const WholeRunFiles files(run, image);
    known.floor = timeRepeatedly(
        [&] { return stop.stop_requested() ? std::nullopt : std::optional(files.timeWithoutAnalysis()); });
    return withTimings(known, [&](const SpanSink& onSpans) {
        const Clock::time_point start = Clock::now();
        batch::Batch batch = files.batchOf(benchCase.pipeline());
        batch.renderer = renderer ? *renderer : batch::Renderer();
        return batch::runBatch(executor, batch, {.onSpans = onSpans}, stop) ? std::optional(Clock::now() - start)
                                                                            : std::nullopt;
    });
}

} // namespace

double BenchMeasurement::kernelMilliseconds() const
{
    return std::transform_reduce(kernels.begin(), kernels.end(), 0.0, std::plus(),
                                 std::mem_fn(&KernelTime::milliseconds));
}

std::optional<BenchMeasurement> measureCase(runtime::Executor& executor, const BenchCase& benchCase, const Image& image,
                                            const BenchValidator& validator, const std::stop_token& stop,
                                            const batch::Renderer* renderer)
{
    const std::optional<std::string> mismatch = validator.mismatchOn(executor, stop);
    BenchMeasurement known{.shape = image.shape(), .mismatch = mismatch.value_or("")};
    if (!mismatch || !mismatch->empty())
        return mismatch ? std::optional(known) : std::nullopt;

    constexpr int volumeSlices = 128;
    const bool isVolume = benchCase.input == BenchCase::Input::Volume;
    constexpr int tilesAcross = 3;
    const bool stitches = benchCase.input == BenchCase::Input::Tiles;
    const std::vector<Image> frames =
        stitches ? tilesOf(image, tilesAcross) : std::vector(isVolume ? volumeSlices : 1, image);
    known.frames = static_cast<int>(frames.size());
    known.bytes = frames.front().bytes().size();
    std::size_t outputBytes = 0;
    const runtime::Job job{.source = std::make_shared<runtime::MemoryFrameSource>(frames),
                           .frames = {0, known.frames},
                           .pipeline = isVolume ? benchCase.pipeline() : Pipeline{benchCase.step},
                           .wantsPixels = true,
                           .reuse = stitches ? runtime::Reuse::Nothing : runtime::Reuse::Input,
                           .stop = stop,
                           .onFrame = [&](const FrameResult& result) {
                               known.found = countFound(result, benchCase.step);
                               outputBytes += result.image.bytes().size();
                           }};
    if (!executor.run(job))
        return std::nullopt;
    if (benchCase.step.operation->role != OperationInfo::Role::Detector)
        known.bytes += outputBytes / known.frames;
    if (benchCase.input == BenchCase::Input::OnDevice || isVolume || stitches)
        return measureOnDevice(executor, job, known);
    if (benchCase.input == BenchCase::Input::Files)
        return measureWholeRun(executor, benchCase, image, known, renderer, stop);
    return measureStack(executor, benchCase, known, stop);
}

} // namespace ocellus::bench
