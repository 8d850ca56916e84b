#include "engine/run/fetched_lists.h"

namespace ocellus {

FetchedLists::FetchedLists(const Recording& recording, std::span<const DeviceBuffer> buffers)
    : recording_(&recording), counters_(recording.capacities.empty() ? nullptr : buffers[indexOf(recording.counters)])
{
    for (const Report& report : recording.reports)
        reports_.push_back(buffers[indexOf(report.items)]);
}

void FetchedLists::fetchCounts(CommandBatch& commands)
{
    if (counters_)
        fetchedCounts_ = commands.fetch(counters_, recording_->buffers[indexOf(recording_->counters)].bytes);
}

void FetchedLists::fetch(CommandBatch& commands)
{
    if (fetchedCounts_)
        return;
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

Routine FetchedLists::collect(Errand& errand, int frame, Findings& findings) const
{
    // It owns all that it reads, since a worker may outlive the job.
    auto gather = [reports = recording_->reports, fetched = fetchedReports_,
                   lengths = std::vector(counts().begin(), counts().end())](const Job& /*job*/) {
        Findings found;
        for (std::size_t i = 0; i < fetched.size(); ++i)
            reports[i].collect({fetched[i].get(), lengths[reports[i].list.counter] * reports[i].itemBytes}, found);
        return found;
    };
    if (std::ranges::none_of(recording_->reports, &Report::isSlow)) {
        findings = gather(errand.job());
        co_return;
    }
    std::future<std::pair<Findings, Span>> gathering =
        errand.runOn(errand.workshop.decoders, [gather = std::move(gather), frame](const Job& job) {
            const Clock::time_point start = Clock::now();
            Findings found = gather(job);
            // The first thread of that lane is the one that delivers.
            return std::pair(std::move(found), Span{Lane::Encode, "fit", start, Clock::now(), frame, -1,
                                                    1 + WorkerPool::currentThread()});
        });
    std::pair<Findings, Span> gathered = co_await gathering;
    findings = std::move(gathered.first);
    if (errand.isTimed())
        errand.spans[frame].push_back(gathered.second);
}

} // namespace ocellus
