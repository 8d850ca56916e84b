#include "engine/io/camera/frame_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ocellus::io {
namespace {

constexpr std::size_t minPeriodsForMedian = 3;

} // namespace

std::optional<std::int64_t> framesBetween(std::uint64_t previousId, std::uint64_t id)
{
    constexpr std::uint64_t lastShortId = 65535;
    constexpr std::uint64_t maxGap = std::uint64_t{1} << 31;
    if (id > previousId)
        return id - previousId < maxGap ? std::optional<std::int64_t>(id - previousId - 1) : std::nullopt;
    if (previousId > lastShortId || previousId - id < lastShortId / 2)
        return std::nullopt;
    return lastShortId - previousId + std::max<std::uint64_t>(id, 1) - 1;
}

void FrameClock::restart(std::optional<double> statedRate)
{
    if (std::exchange(statedRate_, statedRate) != statedRate)
        periods_.clear();
}

Seconds FrameClock::usualPeriod() const
{
    constexpr double tolerance = 0.1;
    const Seconds stated(1 / statedRate_.value_or(defaultRate));
    if (periods_.size() < (statedRate_ ? minPeriodsForMedian : 1))
        return stated;
    std::vector sorted(periods_.begin(), periods_.end());
    std::ranges::sort(sorted);
    const Seconds median = sorted[sorted.size() / 2];
    return statedRate_ && std::abs(median / stated - 1) < tolerance ? stated : median;
}

CameraFrame FrameClock::place(RawFrame raw, Clock::time_point arrival)
{
    using namespace std::chrono_literals;
    constexpr std::size_t maxPeriods = 9;
    CameraFrame frame{.raw = {.stamp = raw.stamp}, .arrival = arrival};
    if (previous_) {
        // A camera's clock may be reset, or stepped by a time server. The host's clock bridges that one interval.
        constexpr std::chrono::seconds maxLead = 10s;
        const std::chrono::nanoseconds byHost = arrival - previous_->arrival;
        std::chrono::nanoseconds interval = raw.stamp - previous_->raw.stamp;
        if (interval <= 0ns || interval > byHost + maxLead)
            interval = std::max(byHost, 1000ns);
        const std::int64_t inferred =
            periods_.size() < minPeriodsForMedian ? 0 : std::max(std::llround(interval / usualPeriod()) - 1, 0LL);
        const std::int64_t lost = raw.lostBefore.value_or(inferred);
        periods_.emplace_back(interval / (raw.lostBefore.value_or(0) + 1.0));
        if (periods_.size() > maxPeriods)
            periods_.pop_front();
        frame.number = previous_->number + lost + 1;
        frame.lost = previous_->lost + lost;
        frame.time = previous_->time + interval;
    }
    frame.rate = 1 / usualPeriod().count();
    previous_ = frame;
    frame.raw = std::move(raw);
    return frame;
}

} // namespace ocellus::io
