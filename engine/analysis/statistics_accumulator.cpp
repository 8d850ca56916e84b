#include "engine/analysis/statistics_accumulator.h"

namespace ocellus::analysis {

StatisticsAccumulator::Entry StatisticsAccumulator::Entry::of(std::string source, const Population& population)
{
    Entry entry{std::move(source),          population.schema(),      population.scale(),
                population.frames().size(), population.isTracked(),   Statistics::of(population.sizes()),
                population.meanSpeed(),     population.manualCount(), population.averages(),
                population.measureName(),   population.dimension(),   population.isOfSize()};
    const Trajectories& trajectories = population.trajectories();
    if (trajectories.diffusion().isDiffusive())
        entry.diffusion = trajectories.diffusion().coefficient();
    for (std::size_t line = 0; line < trajectories.crossings().size(); ++line)
        entry.crossings.emplace_back(trajectories.crossings()[line].size(),
                                     trajectories.crossingRate(line).value_or(0));
    return entry;
}

StatisticsAccumulator::Entry StatisticsAccumulator::latestEntry() const
{
    Entry entry = Entry::of(source_, latest_);
    entry.group = group_;
    return entry;
}

void StatisticsAccumulator::add(const FrameResult& result)
{
    const Frame& frame = result.frame;
    const bool isSequence = result.measurements.isTracked || result.slice;
    const int start = isSequence ? frame.sequenceStart() : frame.index - frame.origin.page;
    const std::string& source = isSequence ? frame.origin.sequence : frame.source;
    if (start_ && (start != start_ || source != source_ || !latest_.accepts(result))) {
        closed_.push_back(latestEntry());
        latest_ = Population(minFrames_);
    }
    start_ = start;
    source_ = source;
    group_ = result.measurements.group;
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
        entries.push_back(latestEntry());
    return entries;
}

} // namespace ocellus::analysis
