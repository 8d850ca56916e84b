#include "engine/io/video/frame_times.h"

#include <algorithm>
#include <cmath>
#include <numeric>

// Within this file, times are in ticks: units of the stamps' resolution.

namespace ocellus::io {
namespace {

constexpr double millisecond = 1e-3;
constexpr double tickEpsilon = 0.01;
constexpr double rateError = 1e-6; // Headers hold the rate as a rounded fraction.

/// The share of intervals that may be outliers.
constexpr double outlierFraction = 0.1;

std::vector<double> intervalsOf(std::span<const double> times)
{
    std::vector<double> intervals(times.size() - 1);
    std::ranges::transform(times.subspan(1), times, intervals.begin(), std::minus());
    return intervals;
}

/// The shortest, apart from outliers.
double shortestUsualInterval(std::vector<double> intervals)
{
    const auto nth = intervals.begin() + static_cast<std::ptrdiff_t>(outlierFraction * std::ssize(intervals));
    std::ranges::nth_element(intervals, nth);
    return *nth;
}

/// In seconds. Zero if the stamps are to be taken as exact.
double resolutionOf(const TimeStamps& stamps)
{
    constexpr double coarsestClock = 0.0101; // A tick longer than GIF's is the frame period itself.
    if (stamps.resolution <= 0 || stamps.resolution > coarsestClock)
        return 0;
    // Stamps stay rounded when a stream is copied from Matroska or FLV into a container with a finer clock.
    const bool areMilliseconds = std::ranges::all_of(stamps.seconds, [](double time) {
        return std::abs(std::remainder(time, millisecond)) < millisecond * tickEpsilon;
    });
    return areMilliseconds ? std::max(stamps.resolution, millisecond) : stamps.resolution;
}

/// Gives each frame the earliest period that rounds to its stamp, while narrowing down the exact time of the first
/// frame, which starts within `maxPhase` of 0. Empty if a stamp fits no period.
std::vector<double> assignPeriods(std::span<const double> ticks, double period, double maxPhase)
{
    constexpr double halfTick = 0.5 + tickEpsilon;
    double earliest = -maxPhase;
    double latest = maxPhase;
    std::vector<double> periods{0};
    for (std::size_t i = 1; i < ticks.size(); ++i) {
        const double drift = rateError * (ticks[i] - ticks[i - 1]);
        const double count = std::max(periods.back() + 1, std::ceil((ticks[i] - halfTick - latest - drift) / period));
        earliest = std::max(earliest - drift, ticks[i] - halfTick - count * period);
        latest = std::min(latest + drift, ticks[i] + halfTick - count * period);
        if (earliest > latest)
            return {};
        periods.push_back(count);
    }
    return periods;
}

/// Empty if the stated period does not explain the stamps.
std::vector<double> periodsAtStatedRate(std::span<const double> ticks, double period)
{
    std::vector<double> periods;
    if (std::abs(period - 1) <= rateError && std::ranges::adjacent_find(ticks) == ticks.end()) {
        // Each tick is a frame, so no part of a gap comes from rounding.
        std::ranges::transform(ticks, std::back_inserter(periods), [](double tick) { return std::round(tick); });
    } else {
        // Most files start exactly on a tick, which settles gaps that rounding would leave ambiguous.
        periods = assignPeriods(ticks, period, 0);
        std::vector<double> shifted = assignPeriods(ticks, period, 0.5);
        if (periods.empty() || (!shifted.empty() && shifted.back() < periods.back()))
            periods = std::move(shifted);
    }
    // A video that keeps only every n-th frame has a lower rate, and no gaps.
    return !periods.empty() && shortestUsualInterval(intervalsOf(periods)) == 1 ? periods : std::vector<double>();
}

/// Whether intervals of one tick more than `shortest` come from rounding. If `shortest` is one tick, they may as well
/// be dropped frames, unless they are many and the ticks are milliseconds.
bool hasRoundedIntervals(std::span<const double> intervals, double shortest, double resolution)
{
    constexpr double minCount = 3;
    if (resolution == 0 || std::lround(shortest) != 1)
        return resolution > 0;
    const auto longer = std::ranges::count_if(intervals, [](double interval) { return std::lround(interval) == 2; });
    return std::abs(resolution / millisecond - 1) < tickEpsilon &&
           longer >= std::max(minCount, outlierFraction * std::ssize(intervals));
}

/// The mean of the intervals that span one frame period.
double usualIntervalOf(std::span<const double> intervals, double shortest, double rounding)
{
    double mean = shortest;
    for (int round = 0; round < 2; ++round) {
        const double min = std::min(mean / 2, shortest - rounding);
        const double max = std::max(1.5 * mean, shortest + rounding);
        double sum = 0;
        double count = 0;
        for (const double interval : intervals) {
            if (interval >= min && interval <= max) {
                sum += interval;
                ++count;
            }
        }
        mean = count > 0 ? sum / count : mean;
    }
    return mean;
}

/// Counts the periods in each interval. Empty if the intervals are not near multiples of one period.
std::vector<double> countPeriods(std::span<const double> intervals, double period, double rounding)
{
    constexpr double jitter = 0.3;
    const double tolerance = jitter * period + rounding;
    std::vector<double> periods{0};
    double misfits = 0;
    for (const double interval : intervals) {
        const double nearest = interval <= period + rounding ? 1 : std::max(std::round(interval / period), 1.0);
        const bool fits = std::abs(interval - nearest * period) <= tolerance;
        misfits += fits ? 0 : 1;
        periods.push_back(periods.back() + (fits ? nearest : std::max(std::floor(interval / period), 1.0)));
    }
    return misfits <= outlierFraction * std::ssize(intervals) ? periods : std::vector<double>();
}

/// The least-squares period, if every stamp is within rounding of it.
std::optional<double> fitPeriod(std::span<const double> ticks, std::span<const double> periods)
{
    constexpr double maxSpread = 1.25; // One tick of rounding, and the fit's own error
    const double mean = std::reduce(periods.begin(), periods.end()) / std::ssize(periods);
    double covariance = 0;
    double variance = 0;
    for (std::size_t i = 0; i < ticks.size(); ++i) {
        covariance += (periods[i] - mean) * ticks[i];
        variance += (periods[i] - mean) * (periods[i] - mean);
    }
    const double period = covariance / variance;
    std::vector<double> residuals(ticks.size());
    std::ranges::transform(ticks, periods, residuals.begin(),
                           [period](double tick, double count) { return tick - count * period; });
    const auto [min, max] = std::ranges::minmax(residuals);
    // Stamps that are evenly spaced already keep their exact values.
    return max - min > tickEpsilon && max - min <= maxSpread ? std::optional(period) : std::nullopt;
}

} // namespace

FrameTimes::FrameTimes(const TimeStamps& stamps) : FrameTimes(stamps.seconds.size(), stamps.statedRate)
{
    if (count_ < 2 || !std::ranges::is_sorted(stamps.seconds) || stamps.seconds.back() <= 0)
        return;
    const double resolution = resolutionOf(stamps);
    const double tick = resolution > 0 ? resolution : 1;
    std::vector<double> ticks(count_);
    std::ranges::transform(stamps.seconds, ticks.begin(), [tick](double time) { return time / tick; });
    if (rate_ && resolution > 0)
        periods_ = periodsAtStatedRate(ticks, 1 / (*rate_ * tick));
    if (!periods_.empty())
        return;

    const std::vector<double> intervals = intervalsOf(ticks);
    const double shortest = shortestUsualInterval(intervals);
    const double rounding = hasRoundedIntervals(intervals, shortest, resolution) ? 1 + tickEpsilon : 0;
    if (const double usual = usualIntervalOf(intervals, shortest, rounding); usual > 0)
        periods_ = countPeriods(intervals, usual, rounding);
    rate_ = (periods_.empty() ? static_cast<double>(count_ - 1) : periods_.back()) / stamps.seconds.back();

    const std::optional<double> period = rounding > 0 && !periods_.empty() ? fitPeriod(ticks, periods_) : std::nullopt;
    if (period)
        rate_ = 1 / (*period * tick);
    else if (shortest > 0) // Otherwise the clock is slower than the camera, and only the average rate is known.
        seconds_ = stamps.seconds;
}

Frame FrameTimes::frameOf(Image image, int index) const
{
    constexpr double maxDropped = 1e15;
    const double periods = periods_.empty() ? index : periods_[index];
    Frame frame{.image = std::move(image)};
    if (rate_)
        frame.time = seconds_.empty() ? periods / *rate_ : seconds_[index];
    frame.origin.droppedBefore = static_cast<std::int64_t>(std::min(periods - index, maxDropped));
    return frame;
}

} // namespace ocellus::io
