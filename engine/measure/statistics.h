#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ocellus {

/// Of sizes, each counted once. All are 0 when there are none.
struct BasicStatistics {
    std::size_t count = 0;
    double mean = 0;
    std::optional<double> deviation; ///< Of a sample, so with n − 1

    static BasicStatistics of(std::span<const double> sizes);

    /// The deviation, in percent of the mean.
    std::optional<double> cvPercent() const;

    /// As in "41.2 ± 3.1 µm".
    std::string formatMeanSd(std::string_view unit) const;
};

struct Statistics : BasicStatistics {
    double d10 = 0, d50 = 0, d90 = 0;
    double sauter = 0; ///< The sum of the cubes over that of the squares

    static Statistics of(std::vector<double> sizes);
};

/// 0 if there are none.
double quantileOf(std::vector<double> values, double share);
double medianOf(std::vector<double> values);

/// Bins of one width, with round edges. Each holds its lower edge.
struct Histogram {
    double start = 0;
    double width = 1;
    std::vector<int> counts;

    /// With as many bins as suit the values.
    static Histogram of(std::span<const double> values);

    /// A value past either end is in the bin at that end.
    int binOf(double value) const;
    void add(double value) { ++counts[binOf(value)]; }

    double edge(int bin) const { return start + bin * width; }
    double end() const { return edge(static_cast<int>(counts.size())); }
};

} // namespace ocellus
