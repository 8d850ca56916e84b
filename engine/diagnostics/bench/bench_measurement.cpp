#include "engine/diagnostics/bench/bench_measurement.h"

#include "engine/batch/batch.h"
#include "engine/diagnostics/bench/bench_stack.h"
#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/io/image_writer.h"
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

struct TemporaryFile {
    explicit TemporaryFile(std::string_view name) : path(folder.pathOf(name)) {}

    platform::TemporaryFolder folder;
    std::string path;
};

std::optional<BenchMeasurement> measureOnDevice(runtime::Executor& executor, runtime::Job job,
                                                const BenchMeasurement& known)
{
    Clock::duration latency{};
    job.wantsPixels = false;
    job.onFrame = [&latency](const FrameResult& result) { latency = result.latency; };
    return withTimings(known, [&](const SpanSink& onSpans) {
        job.onSpans = onSpans;
        return executor.run(job) ? std::optional(latency) : std::nullopt;
    });
}

std::optional<BenchMeasurement> measureStack(runtime::Executor& executor, const BenchCase& benchCase,
                                             BenchMeasurement known, const std::stop_token& stop)
{
    const TemporaryFile tiff("stack.tif");
    const bool fromTiff = benchCase.input == BenchCase::Input::TiffStack;
    if (fromTiff)
        BenchStack::writeTiff(tiff.path);
    const auto pinned = std::make_shared<BenchStack>();
    known.frames = pinned->frameCount();
    runtime::Job job{.source = pinned,
                     .frames = {0, known.frames},
                     .pipeline = {benchCase.step, {&findOperation(ops::catalogue(), "volume")}},
                     .reuse = runtime::Reuse::Input,
                     .stop = stop};
    return withTimings(known, [&](const SpanSink& onSpans) {
        const Clock::time_point start = Clock::now();
        job.onSpans = onSpans;
        if (fromTiff)
            job.source = std::make_shared<io::Inputs>(std::span(&tiff.path, 1));
        return executor.run(job) ? std::optional(Clock::now() - start) : std::nullopt;
    });
}

/// The image drifts across the frames.
void writeVideo(const std::string& path, const Image& image, int frames)
{
    const std::unique_ptr<io::Writer> writer = io::openVideoWriter(path, {frames});
    for (int index = 0; index < frames; ++index) {
        const samples::Viewpoint viewpoint{image.shape().width / 2.0 + index, image.shape().height / 2.0};
        writer->write(
            {.frame = {.index = index}, .image = samples::renderView(image, image.shape().size(), viewpoint)});
    }
    writer->close()->commit();
}

std::optional<BenchMeasurement> measureVideo(runtime::Executor& executor, const BenchCase& benchCase,
                                             const Image& image, BenchMeasurement known, const std::stop_token& stop)
{
    const TemporaryFile video("video.mp4");
    const TemporaryFile detections("detections.csv");
    known.frames = executor.device().type == opencl::DeviceType::Cpu ? 12 : 120;
    writeVideo(video.path, image, known.frames);
    return withTimings(known, [&](const SpanSink& onSpans) {
        const Clock::time_point start = Clock::now();
        const batch::Batch batch{std::make_shared<io::Inputs>(std::span(&video.path, 1)),
                                 {0, known.frames},
                                 {benchCase.step},
                                 {.results = detections.path}};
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
                                            const BenchValidator& validator, const std::stop_token& stop)
{
    BenchMeasurement known{.shape = image.shape(), .bytes = image.bytes().size()};
    const auto jobOn = [&](const Image& input, std::function<void(const FrameResult&)> onFrame) {
        return runtime::Job{.source = std::make_shared<runtime::MemoryFrameSource>(std::vector{input}),
                            .frames = {0, 1},
                            .pipeline = {benchCase.step},
                            .wantsPixels = true,
                            .reuse = runtime::Reuse::Input,
                            .stop = stop,
                            .onFrame = std::move(onFrame)};
    };
    const runtime::Job job = jobOn(image, [&](const FrameResult& result) {
        known.found = countFound(result, benchCase.step);
        if (benchCase.step.operation->role == OperationInfo::Role::Filter)
            known.bytes += result.image.bytes().size();
    });
    runtime::Job check =
        jobOn(validator.input(), [&](const FrameResult& result) { known.mismatch = validator.mismatchIn(result); });
    check.poisonsMemory = true;
    if (!executor.run(check))
        return std::nullopt;
    if (!known.mismatch.empty())
        return known;
    if (!executor.run(job))
        return std::nullopt;
    if (benchCase.input == BenchCase::Input::OnDevice)
        return measureOnDevice(executor, job, known);
    if (benchCase.input == BenchCase::Input::VideoFile)
        return measureVideo(executor, benchCase, image, known, stop);
    return measureStack(executor, benchCase, known, stop);
}

} // namespace ocellus::bench
