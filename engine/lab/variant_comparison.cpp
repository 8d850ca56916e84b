#include "engine/lab/variant_comparison.h"

#include "engine/devices/device_speed.h"
#include "engine/measure/statistics.h"
#include "engine/ops/user/kernel.h"
#include "engine/sandbox/sandbox.h"
#include "engine/verify/reference_check.h"

#include <cmath>

namespace ocellus {
namespace {

using namespace std::chrono_literals;

/// Fewer than eight can never be sure enough.
constexpr int minRounds = 9;
constexpr int maxRounds = 101;

struct Entrant {
    VariantResult result;
    std::chrono::duration<double> limit{};
    std::optional<BoundKernel> kernel; ///< None once it has failed
    std::string code;
    int repeats = 1;
    std::vector<double> times;
};

class Race {
public:
    Race(const DeviceInfo& device, Image image, const std::stop_token& stop)
        : sandbox_(device), image_(std::move(image)), isStopped_([stop] { return stop.stop_requested(); })
    {
    }

    void enter(const VariantSpec& variant)
    {
        Entrant& entrant = entrants_.emplace_back(VariantResult{variant.label},
                                                  std::chrono::duration<double>(variant.settings[kernelTimeLimit]));
        attempt(entrant, [&] {
            const KernelBuildReport report = sandbox_.build(variant.settings, isStopped_);
            entrant.kernel = sandbox_.bind(report, variant.settings, arrays_);
            const KernelCode code = sandbox_.codeOf(report, isStopped_);
            entrant.code = code.digest;
            entrant.result.assembly = code.assembly;
            entrant.result.limits = report.limits;
            entrant.result.bytes = 2 * image_.shape().samples() * sizeof(float) + entrant.kernel->arrayBytes();
            const KernelRunResult first = sandbox_.run(*entrant.kernel, {image_}, {entrant.limit, isStopped_});
            if (!baseline_)
                baseline_ = checkAgainst(entrant);
            else if (const ImageDifference difference = baseline_->compare(first.image); !difference.agrees)
                entrant.result.outputMismatch = difference.describe();
            entrant.repeats = first.times.at(0) < 1ms ? 5 : 1;
        });
    }

    ReferenceCheck checkAgainst(const Entrant& entrant)
    {
        return {operationNamed("kernel"),
                {image_},
                [this, kernel = *entrant.kernel, limit = entrant.limit](std::span<const Image> inputs) {
                    return std::vector<ReferenceResult>{{sandbox_.run(kernel, {inputs[0]}, {limit, isStopped_}).image}};
                }};
    }

    /// Each round starts with another variant, so that none always follows the same.
    void runRound(int round)
    {
        for (std::size_t turn = 0; turn < entrants_.size() && !isStopped_(); ++turn) {
            Entrant& entrant = entrants_[(turn + round) % entrants_.size()];
            if (!entrant.kernel)
                continue;
            attempt(entrant, [&] {
                std::vector<double> times;
                for (const Clock::duration time :
                     sandbox_
                         .run(*entrant.kernel, {.repeats = entrant.repeats, .wantsPixels = false},
                              {entrant.limit * entrant.repeats, isStopped_})
                         .times)
                    times.push_back(inMilliseconds(std::max<Clock::duration>(time, 1ns)));
                entrant.times.push_back(quantileOf(times, 0.5));
            });
        }
    }

    void forgetTimes()
    {
        for (Entrant& entrant : entrants_)
            entrant.times.clear();
    }

    /// Throws if there is none.
    const Entrant& baseline() const
    {
        const auto found =
            std::ranges::find_if(entrants_, [](const Entrant& entrant) { return entrant.kernel.has_value(); });
        if (found == entrants_.end())
            throw Error(*firstFailure_);
        return *found;
    }

    std::vector<VariantResult> results() const
    {
        std::vector<VariantResult> all(entrants_.size());
        std::ranges::transform(entrants_, all.begin(), [this](const Entrant& entrant) {
            return entrant.kernel ? resultOf(entrant) : entrant.result;
        });
        return all;
    }

private:
    void attempt(Entrant& entrant, const std::function<void()>& work)
    {
        try {
            work();
        } catch (const Error& error) {
            entrant.kernel.reset();
            entrant.result.failure = error.what();
            firstFailure_ = firstFailure_.value_or(error);
        }
    }

    VariantResult resultOf(const Entrant& entrant) const
    {
        const auto runsAlike = [&](const Entrant& other) {
            return other.kernel && other.code == entrant.code && other.kernel->group == entrant.kernel->group;
        };
        VariantResult result = entrant.result;
        result.median = quantileOf(entrant.times, 0.5);
        result.lowerQuartile = quantileOf(entrant.times, 0.25);
        result.upperQuartile = quantileOf(entrant.times, 0.75);
        result.ratio = result.median / quantileOf(baseline().times, 0.5);
        result.verdict =
            &entrant == &baseline() ? SpeedVerdict::Baseline : compareTimes(entrant.times, baseline().times);
        if (const auto twin = std::ranges::find_if(entrants_, runsAlike); &*twin != &entrant && !entrant.code.empty())
            result.sameCodeAs = twin - entrants_.begin();
        return result;
    }

    Sandbox sandbox_;
    KernelArrayCache arrays_;
    Image image_;
    Sandbox::Abandoned isStopped_;
    std::vector<Entrant> entrants_;
    std::optional<ReferenceCheck> baseline_;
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
    constexpr double deviationsForConfidence = 2.58;
    const auto count = static_cast<double>(times.size());
    const double needed = (count + deviationsForConfidence * std::sqrt(count)) / 2;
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
    return fmt::format("None{} is measurably faster than {}.{}", wrong == 0 ? "" : " that agrees", baseline.label,
                       warning);
}

std::optional<VariantComparison> compareKernels(const DeviceInfo& device, std::span<const VariantSpec> variants,
                                                const Image& image, const std::function<void(int, int)>& onProgress,
                                                const std::stop_token& stop)
{
    const auto count = static_cast<int>(variants.size());
    const auto advanceTo = [&](int done) {
        if (onProgress)
            onProgress(done, 2 * count);
        return !stop.stop_requested();
    };
    Race race(device, image, stop);
    for (int i = 0; i < count && advanceTo(i); ++i)
        race.enter(variants[i]);
    if (!advanceTo(count))
        return std::nullopt;
    race.baseline();

    // The first rounds only let the device's clocks come up.
    Clock::time_point start = Clock::now();
    do
        race.runRound(0);
    while (Clock::now() - start < 200ms);
    race.forgetTimes();

    VariantComparison comparison;
    start = Clock::now();
    for (double share = 0; comparison.rounds < maxRounds && (comparison.rounds < minRounds || share < 1);) {
        race.runRound(comparison.rounds++);
        share = (Clock::now() - start) / (count * 1.0s);
        if (!advanceTo(count + static_cast<int>(count * std::min({share, 1.0 * comparison.rounds / minRounds, 0.99}))))
            return std::nullopt;
    }
    race.baseline();
    comparison.results = race.results();
    const std::optional<DeviceSpeed> speed = cachedSpeedOf(device);
    comparison.deviceBytesPerSecond = (speed ? *speed : measureSpeed(device, stop)).bytesPerSecond;
    advanceTo(2 * count);
    return comparison;
}

} // namespace ocellus
