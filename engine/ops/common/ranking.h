#pragma once

#include "engine/opencl/recorder.h"

#include <algorithm>
#include <limits>

namespace ocellus::ops {

/// Sorts by descending strength, then by position and detail; `slot` is the item's index. Mirrors
/// kernels/common/list.cl.
struct SortKey {
    float strength;
    std::uint32_t position, detail, slot;
};

/// An append buffer with one sort key per item.
template <typename Item>
struct RankedList {
    RankedList(opencl::Recorder& recorder, std::size_t expectedCount)
        : list(recorder.list<Item>(expectedCount)), keys(recorder.buffer<SortKey>(list.info.capacity))
    {
    }

    opencl::AppendBuffer<Item> list;
    opencl::Buffer<SortKey> keys;
};

/// An intermediate state of the merge sort: the keys are sorted within each run of `length`.
struct SortedRuns {
    opencl::AppendBuffer<SortKey> keys;
    std::uint32_t length = 1;
    opencl::Buffer<SortKey> spare;
};

/// Sorts the keys, strongest first. `keys` is used as scratch space.
opencl::AppendBuffer<SortKey> sortKeys(opencl::Recorder& recorder, opencl::AppendBuffer<SortKey> keys);
SortedRuns sortAllButLastMerge(opencl::Recorder& recorder, opencl::AppendBuffer<SortKey> keys);

/// The `maxCount` strongest items, sorted.
template <typename Item>
opencl::AppendBuffer<Item> strongestFirst(opencl::Recorder& recorder, const RankedList<Item>& ranked,
                                          std::uint32_t maxCount = std::numeric_limits<std::uint32_t>::max())
{
    const SortedRuns runs = sortAllButLastMerge(recorder, {ranked.keys, ranked.list.info});
    const opencl::AppendBuffer<Item> taken = recorder.list<Item>(std::min(maxCount, runs.keys.info.capacity));
    const opencl::Program program = recorder.program("common/sort.cl");
    recorder.launch(program, "gatherSorted", program.itemsOver(runs.keys.info.capacity), recorder.counts(), runs.keys,
                    runs.length, ranked.list.items, static_cast<std::uint32_t>(sizeof(Item) / sizeof(std::uint32_t)),
                    taken);
    return taken;
}

} // namespace ocellus::ops
