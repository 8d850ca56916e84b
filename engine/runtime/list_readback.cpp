#include "engine/runtime/list_readback.h"

namespace ocellus::runtime {

ListReadback::ListReadback(const opencl::Recording& recording, const Interpreter& interpreter)
    : recording_(&recording), counters_(recording.capacities.empty() ? nullptr : interpreter.buffer(recording.counters))
{
    for (const opencl::Readback& readback : recording.readbacks)
        readbacks_.push_back(interpreter.buffer(readback.items));
}

void ListReadback::fetchCounts(CommandBatch& commands)
{
    if (counters_)
        fetchedCounts_ = commands.fetch(counters_, recording_->buffers[opencl::indexOf(recording_->counters)].bytes);
}

void ListReadback::fetch(CommandBatch& commands)
{
    if (fetchedCounts_ || !fetchedItems_.empty())
        return;
    fetchCounts(commands);
    for (std::size_t i = 0; i < readbacks_.size(); ++i)
        fetchedItems_.push_back(
            commands.fetch(readbacks_[i], recording_->buffers[opencl::indexOf(recording_->readbacks[i].items)].bytes));
}

std::span<const std::uint32_t> ListReadback::counts() const
{
    return {reinterpret_cast<const std::uint32_t*>(fetchedCounts_.get()), recording_->capacities.size()};
}

bool ListReadback::allFit() const
{
    return std::ranges::equal(counts(), recording_->capacities, std::less_equal{});
}

Task ListReadback::collect(JobContext& context, int frame, Detections& detections) const
{
    // Captures by value, since the worker may outlive the job.
    auto gather = [readbacks = recording_->readbacks, collectors = recording_->collectors,
                   automatic = recording_->automatic, fetched = fetchedItems_,
                   lengths = std::vector(counts().begin(), counts().end())](const Job& /*job*/) {
        opencl::Downloads downloads;
        for (std::size_t i = 0; i < fetched.size(); ++i) {
            const opencl::Readback& readback = readbacks[i];
            downloads.bytes.emplace_back(fetched[i].get(),
                                         (readback.list ? lengths[readback.list->counter] : 1) * readback.itemBytes);
        }
        Detections found;
        for (const opencl::Collector& collector : collectors)
            collector.collect(downloads, found);
        found.automatic.insert(found.automatic.end(), automatic.begin(), automatic.end());
        return found;
    };
    if (std::ranges::none_of(recording_->collectors, &opencl::Collector::isSlow)) {
        detections = gather(context.job());
        co_return;
    }
    std::future<std::pair<Detections, Span>> gathering =
        context.runOn(context.resources.collectors, [gather = std::move(gather), frame](const Job& job) {
            const Clock::time_point start = Clock::now();
            Detections found = gather(job);
            // Thread 0 of the Encode lane is the callback worker.
            return std::pair(std::move(found),
                             Span{Lane::Encode, "fit", start, Clock::now(), frame, -1, 1 + TaskQueue::currentSlot()});
        });
    std::pair<Detections, Span> gathered = co_await gathering;
    detections = std::move(gathered.first);
    if (context.isTimed())
        context.spans[frame].push_back(gathered.second);
}

} // namespace ocellus::runtime
