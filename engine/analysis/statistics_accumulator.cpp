#include "engine/analysis/statistics_accumulator.h"

#include <utility>

namespace ocellus::analysis {

StatisticsAccumulator::Entry StatisticsAccumulator::Entry::of(std::string source, const Population& population)
{
    return {std::move(source),          population.schema(),      population.scale(),
            population.frames().size(), population.isTracked(),   Statistics::of(population.sizes()),
            population.meanSpeed(),     population.manualCount(), population.averages()};
}

void StatisticsAccumulator::add(const FrameResult& result)
{
    const Frame& frame = result.frame;
    const bool isTracked = result.measurements.isTracked;
    const int start = isTracked ? frame.sequenceStart() : frame.index - frame.origin.page;
    const std::string& source = isTracked ? frame.origin.sequence : frame.source;
    if (start_ && (start != start_ || source != source_ || !latest_.accepts(result)))
        closed_.push_back(Entry::of(source_, std::exchange(latest_, Population(minFrames_))));
    start_ = start;
    source_ = source;
    latest_.add(result);
    if (all_ && all_->accepts(result))
        all_->add(result);
    else
        all_.reset();
}

std::vector<StatisticsAccumulator::Entry> StatisticsAccumulator::entries() const
{
    std::vector<Entry> entries = closed_;
    if (start_)
        entries.push_back(Entry::of(source_, latest_));
    return entries;
}

} // namespace ocellus::analysis
