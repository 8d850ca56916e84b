#pragma once

#include "engine/analysis/population.h"

namespace ocellus::analysis {

/// The five numbers of a box plot. The whiskers reach the furthest values within 1.5 box heights of the box.
struct BoxPlot {
    double low = 0, lowerQuartile = 0, median = 0, upperQuartile = 0, high = 0;

    static BoxPlot of(const std::vector<double>& values);
};

/// Collects one column's values for each group of sources. Frames that are in no group are left out.
class GroupComparison {
public:
    struct Group {
        std::string name;
        Population population;

        std::size_t images() const { return population.frames().size(); }

        /// Objects of one image are seldom independent, so a statistical test should use these.
        std::vector<double> imageMeans() const;
        BasicStatistics ofImageMeans() const { return BasicStatistics::of(imageMeans()); }
    };

    /// For the two arguments, see Population.
    GroupComparison(std::optional<int> minFrames, std::string column) : empty_(minFrames, std::move(column)) {}

    /// Throws if the frame lacks the column, or is not in the same units as those before.
    void add(const FrameResult& result);

    /// In the order of their first frames.
    const std::vector<Group>& groups() const { return groups_; }

    /// A histogram for each group, all with the same bins.
    std::vector<Histogram> histograms() const;

private:
    Population empty_;
    std::vector<Group> groups_;
};

/// One for each column, or for the size if there are none.
std::vector<GroupComparison> comparisonsOf(std::span<const std::string> columns, std::optional<int> minFrames);

} // namespace ocellus::analysis
