#include "engine/bench/measure.h"

#include "engine/bench/stack.h"
#include "engine/core/files.h"
#include "engine/io/inputs.h"
#include "engine/ops/operation.h"
#include "engine/run/executor.h"
#include "engine/run/still_frames.h"

#include <algorithm>
#include <filesystem>

namespace ocellus {
namespace {

using namespace std::chrono_literals;

std::size_t countFound(const FrameResult& result, const Step& step)
{
    std::size_t count = 0;
    result.findings.forEachList([&](const auto& list) { count += list.size(); });
    if (step.operation->role == OperationInfo::Role::Filter && result.picture.type() == SampleType::UInt8)
        count += std::ranges::count(result.picture.samples<std::uint8_t>(), 255);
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

/// Calls `run` until it has taken `budget`, and at least `leastRuns` times. It gives its time, or none if it was
/// stopped.
template <typename Run>
std::vector<double> timeRuns(Run run, Clock::duration budget, std::size_t leastRuns)
{
    constexpr std::size_t mostRuns = 500;
    std::vector<double> times;
    const Clock::time_point deadline = Clock::now() + budget;
    while (times.size() < leastRuns || (times.size() < mostRuns && Clock::now() < deadline)) {
        const std::optional<Clock::duration> time = run();
        if (!time)
            break;
        times.push_back(inMilliseconds(*time));
    }
    return times;
}

/// `timeOf(job)` runs the job.
template <typename TimeOf>
std::optional<Measurement> complete(Measurement measurement, Job job, TimeOf timeOf)
{
    const auto run = [&] { return timeOf(job); };
    timeRuns(run, 100ms, 1); // Lets the device's clocks come up.
    std::vector<double> times = timeRuns(run, 500ms, 5);
    job.onSpans = [&](std::span<const Span> spans) { addKernelTimes(spans, measurement.kernels); };
    if (!run())
        return std::nullopt;

    std::ranges::sort(times);
    measurement.runs = static_cast<int>(times.size());
    measurement.least = times.front();
    measurement.median = times[times.size() / 2];
    measurement.p95 = times[times.size() * 95 / 100];
    return measurement;
}

std::optional<Measurement> measurePicture(Executor& executor, const BenchCase& benchCase, const std::stop_token& stop)
{
    const Image picture = benchCase.picture();
    Measurement measurement{.shape = picture.shape()};
    const Job job{.source = std::make_shared<StillFrames>(std::vector{picture}),
                  .frames = {0, 1},
                  .pipeline = {benchCase.step},
                  .reuse = Reuse::Input,
                  .stop = stop};

    Job first = job;
    first.wantsPixels = true;
    first.onFrame = [&](const FrameResult& result) { measurement.found = countFound(result, benchCase.step); };
    executor.run(first);

    return complete(measurement, job, [&executor](Job timed) {
        Clock::duration latency{};
        timed.onFrame = [&latency](const FrameResult& result) { latency = result.latency; };
        return executor.run(timed) ? std::optional(latency) : std::nullopt;
    });
}

std::optional<Measurement> measureStack(Executor& executor, const BenchCase& benchCase, const std::stop_token& stop)
{
    // Never committed, so it is removed at the end.
    const StagedFile tiff((std::filesystem::temp_directory_path() / "stack.tif").string());
    const bool fromTiff = benchCase.input == BenchCase::Input::TiffStack;
    if (fromTiff)
        BenchStack::writeTiff(tiff.stagingPath());
    const auto pinned = std::make_shared<BenchStack>();
    const Job job{.source = pinned,
                  .frames = {0, pinned->frameCount()},
                  .pipeline = {benchCase.step, {&findOperation(catalogue(), "volume")}},
                  .reuse = Reuse::Input,
                  .stop = stop};
    return complete({.shape = BenchStack::shape}, job, [&](Job timed) {
        const Clock::time_point start = Clock::now();
        if (fromTiff)
            timed.source = std::make_shared<Inputs>(std::span(&tiff.stagingPath(), 1));
        return executor.run(timed) ? std::optional(Clock::now() - start) : std::nullopt;
    });
}

} // namespace

std::optional<Measurement> measure(Executor& executor, const BenchCase& benchCase, const std::stop_token& stop)
{
    return (benchCase.input == BenchCase::Input::OnDevice ? measurePicture : measureStack)(executor, benchCase, stop);
}

} // namespace ocellus
