#include "engine/analysis/group_comparison.h"

#include "engine/base/error.h"

namespace ocellus::analysis {

BoxPlot BoxPlot::of(const std::vector<double>& values)
{
    const double lower = quantileOf(values, 0.25);
    const double upper = quantileOf(values, 0.75);
    const double reach = 1.5 * (upper - lower);
    BoxPlot box{lower, lower, medianOf(values), upper, upper};
    for (const double value : values) {
        if (value >= lower - reach && value <= upper + reach) {
            box.low = std::min(box.low, value);
            box.high = std::max(box.high, value);
        }
    }
    return box;
}

std::vector<double> GroupComparison::Group::imageMeans() const
{
    std::vector<double> means;
    for (const Population::FrameSummary& frame : population.frames()) {
        if (frame.count > 0)
            means.push_back(frame.meanSize);
    }
    return means;
}

void GroupComparison::add(const FrameResult& result)
{
    const std::string& name = result.measurements.group;
    if (name.empty() || !result.detections.sized())
        return;
    if (!groups_.empty() && !groups_.front().population.accepts(result))
        throw Error(ErrorKind::Usage,
                    "The groups cannot be compared, since \"{}\" is not in the same units as the sources before it. "
                    "Give them all a pixel size.",
                    result.frame.source);
    const auto found = std::ranges::find(groups_, name, &Group::name);
    (found == groups_.end() ? groups_.emplace_back(Group{name, empty_}) : *found).population.add(result);
}

std::vector<Histogram> GroupComparison::histograms() const
{
    std::vector<double> all;
    for (const Group& group : groups_)
        std::ranges::copy(group.population.sizes(), std::back_inserter(all));
    Histogram empty = Histogram::of(all);
    std::ranges::fill(empty.counts, 0);
    std::vector<Histogram> histograms(groups_.size(), empty);
    for (std::size_t i = 0; i < groups_.size(); ++i) {
        for (const double value : groups_[i].population.sizes())
            histograms[i].add(value);
    }
    return histograms;
}

std::vector<GroupComparison> comparisonsOf(std::span<const std::string> columns, std::optional<int> minFrames)
{
    std::vector<GroupComparison> comparisons;
    for (const std::string& column : columns)
        comparisons.emplace_back(minFrames, column);
    if (columns.empty())
        comparisons.emplace_back(minFrames, "");
    return comparisons;
}

} // namespace ocellus::analysis
