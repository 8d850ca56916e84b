// Sorts a list whose length only the device knows, strongest first.
//
// It is a many-way merge sort by rank: a work-item takes one key, and counts by bisection how many keys of the
// neighbouring runs come before it. That count is its new place. There is no barrier, and no input is a bad case.

#include "kernels/common/group.cl"
#include "kernels/common/list.cl"

static inline uint countBefore(global const SortKey* run, uint length, SortKey key)
{
    uint count = 0;
    while (count < length) {
        const uint middle = (count + length) / 2;
        if (comesBefore(run[middle], key))
            count = middle + 1;
        else
            length = middle;
    }
    return count;
}

// Merges sorted runs of `runLength` keys into runs of `mergedLength`.
GROUP_KERNEL void mergeRuns(global const uint* counts, global const SortKey* restrict keys, List list,
                            global SortKey* restrict merged, uint runLength, uint mergedLength)
{
    const uint length = lengthOf(counts, list);
    FOR_EACH_ITEM (i, length) {
        const SortKey key = keys[i];
        const uint first = i - i % mergedLength;
        const uint stop = min(first + mergedLength, length);
        uint place = first;
        if (runLength == 1) {
            for (uint other = first; other < stop; ++other)
                place += comesBefore(keys[other], key);
        } else {
            for (uint run = first; run < stop; run += runLength)
                place += countBefore(keys + run, min(runLength, stop - run), key);
        }
        merged[place] = key;
    }
}

// Copies the items of the first keys, each of `itemWords` words, until `taken` is full.
GROUP_KERNEL void takeInOrder(global uint* counts, global const SortKey* keys, List list, global const uint* items,
                              uint itemWords, global uint* taken, List takenList)
{
    const uint length = min(lengthOf(counts, list), takenList.y);
    if (get_global_id(0) == 0 && length > 0)
        counts[takenList.x] = length;
    FOR_EACH_ITEM (i, length) {
        for (uint word = 0; word < itemWords; ++word)
            taken[i * itemWords + word] = items[keys[i].slot * itemWords + word];
    }
}
