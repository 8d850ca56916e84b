#include "engine/diagnostics/bench/benchmark.h"

#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/platform/files.h"

namespace ocellus::bench {
namespace {

double flopsOf(const BenchCase& benchCase, const BenchMeasurement& measured)
{
    return 2 * benchCase.multiplyAddsPerSample * static_cast<double>(measured.shape.samples());
}

/// Wall time includes the launch overhead. Kernel time does not, but comes from a single run, and some drivers report
/// nonsense, so it is clamped.
double secondsInKernel(const BenchMeasurement& measured)
{
    constexpr double minKernelShare = 0.7;
    return std::clamp(measured.kernelMilliseconds(), minKernelShare * measured.timing.min, measured.timing.min) / 1000;
}

} // namespace

const std::optional<PeakThroughput>& Benchmark::peakThroughput()
{
    if (peakThroughput_)
        return peakThroughput_;
    PeakThroughput found;
    for (const BenchCase& probe : benchCases(std::vector<std::string>{"limit"})) {
        const Image image = probe.image();
        const std::optional<BenchMeasurement> measured = measureCase(executor_, probe, image, {probe, image}, stop_);
        if (!measured)
            return peakThroughput_;
        if (!measured->mismatch.empty())
            throw Error(ErrorKind::Device, "{} gave a wrong result on {}: {}", probe.name, executor_.device().name,
                        measured->mismatch);
        const double seconds = secondsInKernel(*measured);
        found = {std::max(found.bytesPerSecond, static_cast<double>(measured->bytes) / seconds),
                 std::max(found.flopsPerSecond, flopsOf(probe, *measured) / seconds)};
    }
    return peakThroughput_ = found;
}

std::optional<BenchResult> Benchmark::run(BenchCase benchCase)
{
    const Image image = benchCase.image();
    const platform::TemporaryFolder folder;
    if (benchCase.completeStep)
        benchCase.completeStep(benchCase.step, image, folder);
    const std::optional<BenchMeasurement> measured =
        peakThroughput() ? measureCase(executor_, benchCase, image, {benchCase, image}, stop_, renderer_)
                         : std::nullopt;
    if (!measured)
        return std::nullopt;
    if (!measured->mismatch.empty())
        return BenchResult{benchCase.name, *measured};

    if (measured->floor)
        return BenchResult{benchCase.name, *measured, measured->floor->median, BenchResult::Bound::Transfers};

    const double memorySeconds = static_cast<double>(measured->bytes) / peakThroughput_->bytesPerSecond;
    // FFT convolution does not do the direct sum's arithmetic.
    const bool usesFft = std::ranges::count(measured->kernels, "filterColumns", &KernelTime::name) > 0;
    const double arithmeticSeconds = usesFft ? 0 : flopsOf(benchCase, *measured) / peakThroughput_->flopsPerSecond;
    BenchResult result{benchCase.name, *measured, 1000 * measured->frames * std::max(memorySeconds, arithmeticSeconds),
                       arithmeticSeconds > memorySeconds ? BenchResult::Bound::Arithmetic
                                                         : BenchResult::Bound::Bandwidth};
    if (baselines_ == Baselines::Timed && benchCase.baseline.run) {
        result.baseline = benchCase.baseline.name;
        result.openCvOnCpu = timeOnCpu(benchCase.baseline, image, stop_);
        result.openCvOnOpenCl = timeOnOpenCl(benchCase.baseline, image, executor_.device(), stop_);
    }
    return stop_.stop_requested() ? std::nullopt : std::optional(result);
}

} // namespace ocellus::bench
