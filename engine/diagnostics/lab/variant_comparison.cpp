#include "engine/diagnostics/lab/variant_comparison.h"

#include "engine/analysis/statistics.h"
#include "engine/diagnostics/devices/device_speed.h"
#include "engine/diagnostics/verify/reference_check.h"
#include "engine/ops/user/kernel.h"
#include "engine/sandbox/sandbox.h"

#include <cmath>

namespace ocellus::lab {
namespace {

using namespace std::chrono_literals;

/// With fewer than eight rounds, the sign test cannot reach its confidence level.
constexpr int minRounds = 9;
constexpr int maxRounds = 101;

struct Candidate {
    VariantResult result;
    std::chrono::duration<double> limit{};
    std::optional<BoundKernel> kernel; ///< nullopt once it has failed
    std::string code;
    int repeats = 1;
    std::vector<double> times;
};

class VariantRunner {
public:
    VariantRunner(const opencl::DeviceInfo& device, Image image, const std::stop_token& stop)
        : sandbox_(device), image_(std::move(image)), isStopped_([stop] { return stop.stop_requested(); })
    {
    }

    void add(const VariantSpec& variant)
    {
        Candidate& candidate = candidates_.emplace_back(
            VariantResult{variant.label}, std::chrono::duration<double>(variant.settings[ops::kernelTimeLimit]));
        attempt(candidate, [&] {
            const sandbox::KernelBuildReport report = sandbox_.build(variant.settings, isStopped_);
            candidate.kernel = sandbox_.bind(report, variant.settings, arrays_);
            const sandbox::KernelCode code = sandbox_.codeOf(report, isStopped_);
            candidate.code = code.digest;
            candidate.result.assembly = code.assembly;
            candidate.result.limits = report.limits;
            candidate.result.bytes = 2 * image_.shape().samples() * sizeof(float) + candidate.kernel->arrayBytes();
            const sandbox::KernelRunResult first =
                sandbox_.run(*candidate.kernel, {image_}, {candidate.limit, isStopped_});
            if (!baseline_)
                baseline_ = checkAgainst(candidate);
            else if (const verify::ImageDifference difference = baseline_->compare(first.image); !difference.agrees)
                candidate.result.outputMismatch = difference.describe();
            candidate.repeats = first.times.at(0) < 1ms ? 5 : 1;
        });
    }

    verify::ReferenceCheck checkAgainst(const Candidate& candidate)
    {
        return {ops::operationNamed("kernel"),
                {image_},
                [this, kernel = *candidate.kernel, limit = candidate.limit](std::span<const Image> inputs) {
                    return std::vector<ops::ReferenceResult>{
                        {sandbox_.run(kernel, {inputs[0]}, {limit, isStopped_}).image}};
                }};
    }

    /// Each round starts with a different variant, so that the order does not bias the times.
    void runRound(int round)
    {
        for (std::size_t turn = 0; turn < candidates_.size() && !isStopped_(); ++turn) {
            Candidate& candidate = candidates_[(turn + round) % candidates_.size()];
            if (!candidate.kernel)
                continue;
            attempt(candidate, [&] {
                std::vector<double> times;
                for (const Clock::duration time :
                     sandbox_
                         .run(*candidate.kernel, {.repeats = candidate.repeats, .wantsPixels = false},
                              {candidate.limit * candidate.repeats, isStopped_})
                         .times)
                    times.push_back(inMilliseconds(std::max<Clock::duration>(time, 1ns)));
                candidate.times.push_back(analysis::quantileOf(times, 0.5));
            });
        }
    }

    void clearTimes()
    {
        for (Candidate& candidate : candidates_)
            candidate.times.clear();
    }

    /// The first variant that has not failed. Throws if all have.
    const Candidate& baseline() const
    {
        const auto found =
            std::ranges::find_if(candidates_, [](const Candidate& candidate) { return candidate.kernel.has_value(); });
        if (found == candidates_.end())
            throw Error(*firstFailure_);
        return *found;
    }

    std::vector<VariantResult> results() const
    {
        std::vector<VariantResult> all(candidates_.size());
        std::ranges::transform(candidates_, all.begin(), [this](const Candidate& candidate) {
            return candidate.kernel ? resultOf(candidate) : candidate.result;
        });
        return all;
    }

private:
    void attempt(Candidate& candidate, const std::function<void()>& work)
    {
        try {
            work();
        } catch (const Error& error) {
            candidate.kernel.reset();
            candidate.result.failure = error.what();
            firstFailure_ = firstFailure_.value_or(error);
        }
    }

    VariantResult resultOf(const Candidate& candidate) const
    {
        const auto hasSameCode = [&](const Candidate& other) {
            return other.kernel && other.code == candidate.code && other.kernel->group == candidate.kernel->group;
        };
        VariantResult result = candidate.result;
        result.median = analysis::quantileOf(candidate.times, 0.5);
        result.lowerQuartile = analysis::quantileOf(candidate.times, 0.25);
        result.upperQuartile = analysis::quantileOf(candidate.times, 0.75);
        result.ratio = result.median / analysis::quantileOf(baseline().times, 0.5);
        result.verdict =
            &candidate == &baseline() ? SpeedVerdict::Baseline : compareTimes(candidate.times, baseline().times);
        if (const auto duplicate = std::ranges::find_if(candidates_, hasSameCode);
            &*duplicate != &candidate && !candidate.code.empty())
            result.sameCodeAs = duplicate - candidates_.begin();
        return result;
    }

    sandbox::Sandbox sandbox_;
    sandbox::KernelArrayCache arrays_;
    Image image_;
    sandbox::Sandbox::IsCancelled isStopped_;
    std::vector<Candidate> candidates_;
    std::optional<verify::ReferenceCheck> baseline_;
    std::optional<Error> firstFailure_;
};

} // namespace

std::string_view nameOf(SpeedVerdict verdict)
{
    constexpr std::array names{"baseline", "faster", "slower", "no measurable difference", "failed"};
    return names.at(static_cast<std::size_t>(verdict));
}

SpeedVerdict compareTimes(std::span<const double> times, std::span<const double> baseline)
{
    constexpr double minEffect = 1.02;
    constexpr double zFor99Percent = 2.58;
    const auto count = static_cast<double>(times.size());
    const double needed = (count + zFor99Percent * std::sqrt(count)) / 2;
    int faster = 0;
    int slower = 0;
    for (std::size_t round = 0; round < times.size(); ++round) {
        faster += times[round] * minEffect < baseline[round];
        slower += times[round] > minEffect * baseline[round];
    }
    if (std::max(faster, slower) < needed)
        return SpeedVerdict::NoDifference;
    return faster > slower ? SpeedVerdict::Faster : SpeedVerdict::Slower;
}

std::string VariantComparison::conclusion() const
{
    const VariantResult& baseline = *std::ranges::find(results, SpeedVerdict::Baseline, &VariantResult::verdict);
    const VariantResult* best = &baseline;
    for (const VariantResult& result : results) {
        if (result.verdict == SpeedVerdict::Faster && result.outputMismatch.empty() && result.median < best->median)
            best = &result;
    }
    const auto wrong =
        std::ranges::count_if(results, [](const VariantResult& result) { return !result.outputMismatch.empty(); });
    const std::string warning =
        wrong == 0 ? "" : fmt::format(" {} of {} outputs differ from the baseline's.", wrong, results.size());
    if (results.size() == 1)
        return "There is one variant, and nothing to compare it with.";
    if (best != &baseline)
        return fmt::format("{} is fastest: {:.2f} times the speed of {}.{}", best->label, 1 / best->ratio,
                           baseline.label, warning);
    return fmt::format("No variant{} is measurably faster than {}.{}", wrong == 0 ? "" : " that agrees", baseline.label,
                       warning);
}

std::optional<VariantComparison> compareKernels(const opencl::DeviceInfo& device, std::span<const VariantSpec> variants,
                                                const Image& image, const std::function<void(int, int)>& onProgress,
                                                const std::stop_token& stop)
{
    const auto count = static_cast<int>(variants.size());
    const auto advanceTo = [&](int done) {
        if (onProgress)
            onProgress(done, 2 * count);
        return !stop.stop_requested();
    };
    VariantRunner runner(device, image, stop);
    for (int i = 0; i < count && advanceTo(i); ++i)
        runner.add(variants[i]);
    if (!advanceTo(count))
        return std::nullopt;
    runner.baseline();

    // Warm up, so that the device's clocks ramp up.
    Clock::time_point start = Clock::now();
    do
        runner.runRound(0);
    while (Clock::now() - start < 200ms);
    runner.clearTimes();

    VariantComparison comparison;
    start = Clock::now();
    for (double budgetUsed = 0; comparison.rounds < maxRounds && (comparison.rounds < minRounds || budgetUsed < 1);) {
        runner.runRound(comparison.rounds++);
        budgetUsed = (Clock::now() - start) / (count * 1.0s);
        if (!advanceTo(count +
                       static_cast<int>(count * std::min({budgetUsed, 1.0 * comparison.rounds / minRounds, 0.99}))))
            return std::nullopt;
    }
    runner.baseline();
    comparison.results = runner.results();
    const std::optional<devices::DeviceSpeed> speed = devices::cachedSpeedOf(device);
    comparison.deviceBytesPerSecond = (speed ? *speed : devices::measureSpeed(device, stop)).bytesPerSecond;
    advanceTo(2 * count);
    return comparison;
}

} // namespace ocellus::lab
