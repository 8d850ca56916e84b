#include "engine/diagnostics/bench/timing.h"

#include <algorithm>

namespace ocellus::bench {
namespace {

using namespace std::chrono_literals;

/// Returns no times if stopped.
std::vector<double> repeatFor(const TimedRun& run, Clock::duration budget, std::size_t minRuns)
{
    constexpr std::size_t maxRuns = 500;
    constexpr auto slowRunBudget = 3s;
    std::vector<double> times;
    const Clock::time_point start = Clock::now();
    do {
        const std::optional<Clock::duration> time = run();
        if (!time)
            return {};
        times.push_back(inMilliseconds(*time));
    } while (times.size() < maxRuns && Clock::now() - start < (times.size() < minRuns ? slowRunBudget : budget));
    return times;
}

} // namespace

std::optional<Timing> timeRepeatedly(const TimedRun& run)
{
    repeatFor(run, 100ms, 1); // Lets the device's clocks ramp up.
    std::vector<double> times = repeatFor(run, 500ms, 5);
    if (times.empty())
        return std::nullopt;
    std::ranges::sort(times);
    return Timing{static_cast<int>(times.size()), times[times.size() / 2], times.front(),
                  times[times.size() * 95 / 100]};
}

} // namespace ocellus::bench
