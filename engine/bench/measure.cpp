#include "engine/bench/measure.h"

#include "engine/run/executor.h"
#include "engine/run/still_frames.h"

#include <algorithm>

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

/// Runs the job until it has taken `budget`, and at least `leastRuns` times.
std::vector<double> timeRuns(Executor& executor, Job job, Clock::duration budget, std::size_t leastRuns)
{
    constexpr std::size_t mostRuns = 500;
    std::vector<double> times;
    job.onFrame = [&](const FrameResult& result) { times.push_back(inMilliseconds(result.latency)); };
    const Clock::time_point deadline = Clock::now() + budget;
    while (times.size() < leastRuns || (times.size() < mostRuns && Clock::now() < deadline)) {
        if (!executor.run(job))
            break;
    }
    return times;
}

} // namespace

std::optional<Measurement> measure(Executor& executor, const BenchCase& benchCase, const std::stop_token& stop)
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

    timeRuns(executor, job, 100ms, 1); // Lets the device's clocks come up.
    std::vector<double> times = timeRuns(executor, job, 500ms, 5);

    Job profiled = job;
    profiled.onSpans = [&](std::span<const Span> spans) { addKernelTimes(spans, measurement.kernels); };
    if (!executor.run(profiled))
        return std::nullopt;

    std::ranges::sort(times);
    measurement.runs = static_cast<int>(times.size());
    measurement.least = times.front();
    measurement.median = times[times.size() / 2];
    measurement.p95 = times[times.size() * 95 / 100];
    return measurement;
}

} // namespace ocellus
