#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ocellus::analysis {

/// The count, mean and standard deviation of sizes. All are 0 for an empty list.
struct BasicStatistics {
    std::size_t count = 0;
    double mean = 0;
    std::optional<double> deviation; ///< The sample standard deviation (divided by n − 1)

    static BasicStatistics of(std::span<const double> sizes);

    /// The coefficient of variation, in percent.
    std::optional<double> cvPercent() const;

    /// As in "41.2 ± 3.1 µm".
    std::string formatMeanSd(std::string_view unit) const;
};

/// BasicStatistics with the percentiles and the Sauter mean of a size distribution.
struct Statistics : BasicStatistics {
    double d10 = 0, d50 = 0, d90 = 0;
    double sauter = 0; ///< Sauter mean diameter: the sum of cubes over the sum of squares

    static Statistics of(std::vector<double> sizes);
};

/// Returns 0 for an empty list.
double quantileOf(std::vector<double> values, double fraction);
double medianOf(std::vector<double> values);

/// A histogram with equal bins whose edges are round numbers. Each bin includes its lower edge.
struct Histogram {
    double start = 0;
    double width = 1;
    std::vector<int> counts;

    /// Chooses the bins to suit the values.
    static Histogram of(std::span<const double> values);

    /// Out-of-range values go to the first or last bin.
    int binOf(double value) const;
    void add(double value) { ++counts[binOf(value)]; }

    double edge(int bin) const { return start + bin * width; }
    double end() const { return edge(static_cast<int>(counts.size())); }
};

} // namespace ocellus::analysis
