#include "engine/analysis/statistics.h"

#include "engine/data/units.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace ocellus::analysis {
namespace {

/// Interpolates between the two nearest ranks, as spreadsheets and NumPy do.
double quantileOfSorted(std::span<const double> sorted, double fraction)
{
    const double rank = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - std::floor(rank));
}

} // namespace

BasicStatistics BasicStatistics::of(std::span<const double> sizes)
{
    if (sizes.empty())
        return {};
    const auto count = static_cast<double>(sizes.size());
    const double mean = std::accumulate(sizes.begin(), sizes.end(), 0.0) / count;
    double scatter = 0;
    for (const double size : sizes)
        scatter += (size - mean) * (size - mean);
    return {sizes.size(), mean, count > 1 ? std::optional(std::sqrt(scatter / (count - 1))) : std::nullopt};
}

Statistics Statistics::of(std::vector<double> sizes)
{
    if (sizes.empty())
        return {};
    std::ranges::sort(sizes);
    double squares = 0;
    double cubes = 0;
    for (const double size : sizes) {
        squares += size * size;
        cubes += size * size * size;
    }
    return {BasicStatistics::of(sizes), quantileOfSorted(sizes, 0.1), quantileOfSorted(sizes, 0.5),
            quantileOfSorted(sizes, 0.9), squares > 0 ? cubes / squares : 0};
}

std::optional<double> BasicStatistics::cvPercent() const
{
    return deviation && mean > 0 ? std::optional(100 * *deviation / mean) : std::nullopt;
}

std::string BasicStatistics::formatMeanSd(std::string_view unit) const
{
    return fmt::format("{}{}{}{}", formatSignificant(mean, mean),
                       deviation ? " ± " + formatSignificant(*deviation, mean) : "", unit.empty() ? "" : " ", unit);
}

double quantileOf(std::vector<double> values, double fraction)
{
    std::ranges::sort(values);
    return values.empty() ? 0 : quantileOfSorted(values, fraction);
}

double medianOf(std::vector<double> values)
{
    return quantileOf(std::move(values), 0.5);
}

Histogram Histogram::of(std::span<const double> values)
{
    if (values.empty())
        return {};
    // Rounding the bin width down gives up to 2.5 times this many bins.
    const double bins = std::clamp(1.5 * std::cbrt(static_cast<double>(values.size())), 5.0, 24.0);
    constexpr double minSpanFraction = 0.02;
    const auto [min, max] = std::ranges::minmax(values);
    const double span = std::max(max - min, minSpanFraction * std::abs(max));
    Histogram histogram{.width = span > 0 ? niceStep(span / bins) : 1};
    histogram.start = std::floor(min / histogram.width) * histogram.width;
    histogram.counts.resize(static_cast<std::size_t>(std::max(max - histogram.start, 0.0) / histogram.width) + 1);
    for (const double value : values)
        histogram.add(value);
    return histogram;
}

int Histogram::binOf(double value) const
{
    return static_cast<int>(std::clamp((value - start) / width, 0.0, static_cast<double>(counts.size()) - 1));
}

} // namespace ocellus::analysis
