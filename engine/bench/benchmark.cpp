#include "engine/bench/benchmark.h"

#include "engine/bench/answer.h"

namespace ocellus {
namespace {

double flopsOf(const BenchCase& benchCase, const Measurement& measured)
{
    return 2 * benchCase.productsPerSample * static_cast<double>(measured.shape.samples());
}

/// The wall time has the launch in it. The kernel's has none, but is of one run, and some drivers give nonsense.
double secondsInKernel(const Measurement& measured)
{
    constexpr double leastKernelShare = 0.7;
    return std::clamp(measured.kernelMilliseconds(), leastKernelShare * measured.timing.least, measured.timing.least) /
           1000;
}

} // namespace

const std::optional<DeviceLimits>& Benchmark::limits()
{
    if (limits_)
        return limits_;
    DeviceLimits found;
    for (const BenchCase& probe : benchCases(std::vector<std::string>{"limit"})) {
        const Image picture = probe.picture();
        const std::optional<Measurement> measured = measure(executor_, probe, picture, {probe, picture}, stop_);
        if (!measured)
            return limits_;
        if (!measured->fault.empty())
            throw Error(Fault::Device, "{} gave a wrong answer on {}: {}", probe.name, executor_.device().name,
                        measured->fault);
        const double seconds = secondsInKernel(*measured);
        found = {std::max(found.bytesPerSecond, static_cast<double>(measured->bytes) / seconds),
                 std::max(found.flopsPerSecond, flopsOf(probe, *measured) / seconds)};
    }
    return limits_ = found;
}

std::optional<BenchResult> Benchmark::run(const BenchCase& benchCase)
{
    const Image picture = benchCase.picture();
    const std::optional<Measurement> measured =
        limits() ? measure(executor_, benchCase, picture, {benchCase, picture}, stop_) : std::nullopt;
    if (!measured)
        return std::nullopt;
    if (!measured->fault.empty())
        return BenchResult{benchCase.name, *measured};

    const double inMemory = static_cast<double>(measured->bytes) / limits_->bytesPerSecond;
    // A transform does not do the direct sum's arithmetic.
    const bool isTransformed = std::ranges::count(measured->kernels, "filterColumns", &KernelTime::name) > 0;
    const double inArithmetic = isTransformed ? 0 : flopsOf(benchCase, *measured) / limits_->flopsPerSecond;
    BenchResult result{benchCase.name, *measured, 1000 * measured->frames * std::max(inMemory, inArithmetic),
                       inArithmetic > inMemory ? BenchResult::Bound::Arithmetic : BenchResult::Bound::Bandwidth};
    if (peers_ == Peers::Timed && benchCase.peer.run) {
        result.peer = benchCase.peer.name;
        result.peerOnCpu = timeOnCpu(benchCase.peer, picture, stop_);
        result.peerOnOpenCl = timeOnOpenCl(benchCase.peer, picture, executor_.device(), stop_);
    }
    return stop_.stop_requested() ? std::nullopt : std::optional(result);
}

} // namespace ocellus
