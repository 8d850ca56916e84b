#include "engine/run/fetched_lists.h"

namespace ocellus {

FetchedLists::FetchedLists(const Recording& recording, std::span<const DeviceBuffer> buffers)
    : recording_(&recording), counters_(recording.capacities.empty() ? nullptr : buffers[indexOf(recording.counters)])
{
    for (const Report& report : recording.reports)
        reports_.push_back(buffers[indexOf(report.items)]);
}

void FetchedLists::fetchCounts(Commands& commands)
{
    if (counters_)
        fetchedCounts_ = commands.fetch(counters_, recording_->buffers[indexOf(recording_->counters)].bytes);
}

void FetchedLists::fetch(Commands& commands)
{
    fetchCounts(commands);
    for (std::size_t i = 0; i < reports_.size(); ++i)
        fetchedReports_.push_back(
            commands.fetch(reports_[i], recording_->buffers[indexOf(recording_->reports[i].items)].bytes));
}

std::span<const std::uint32_t> FetchedLists::counts() const
{
    return {reinterpret_cast<const std::uint32_t*>(fetchedCounts_.get()), recording_->capacities.size()};
}

bool FetchedLists::allFit() const
{
    return std::ranges::equal(counts(), recording_->capacities, std::less_equal{});
}

Findings FetchedLists::collect() const
{
    Findings findings;
    for (std::size_t i = 0; i < fetchedReports_.size(); ++i) {
        const Report& report = recording_->reports[i];
        report.collect({fetchedReports_[i].get(), counts()[report.list.counter] * report.itemBytes}, findings);
    }
    return findings;
}

} // namespace ocellus
