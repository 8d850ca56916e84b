#include "engine/ops/common/ranking.h"

namespace ocellus::ops {

namespace {

std::uint32_t mergedLength(const opencl::Program& program, const SortedRuns& runs)
{
    const std::uint64_t fanIn = std::max(2, program.parameter(runs.length == 1 ? "FIRST_FAN_IN" : "FAN_IN"));
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(runs.length * fanIn, runs.keys.info.capacity));
}

SortedRuns merge(opencl::Recorder& recorder, const opencl::Program& program, const SortedRuns& runs)
{
    const std::uint32_t length = mergedLength(program, runs);
    recorder.launch(program, "mergeRuns", program.itemsOver(runs.keys.info.capacity), recorder.counts(), runs.keys,
                    runs.spare, runs.length, length);
    return {{runs.spare, runs.keys.info}, length, runs.keys.items};
}

} // namespace

SortedRuns sortAllButLastMerge(opencl::Recorder& recorder, opencl::AppendBuffer<SortKey> keys)
{
    const opencl::Program program = recorder.program("common/sort.cl");
    SortedRuns runs{keys, 1, recorder.buffer<SortKey>(keys.info.capacity)};
    while (mergedLength(program, runs) < keys.info.capacity)
        runs = merge(recorder, program, runs);
    return runs;
}

opencl::AppendBuffer<SortKey> sortKeys(opencl::Recorder& recorder, opencl::AppendBuffer<SortKey> keys)
{
    const SortedRuns runs = sortAllButLastMerge(recorder, keys);
    return merge(recorder, recorder.program("common/sort.cl"), runs).keys;
}

} // namespace ocellus::ops
