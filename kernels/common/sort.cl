// Sorts a list whose length only the device knows, strongest first.
//
// It is a multi-way merge sort by rank: a work-item takes one key, and counts by binary search how many keys of the
// neighbouring runs come before it. That count is its new index. It needs no barrier, and has no worst-case input.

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

// The key's index after merging the sorted runs from `first` to `stop`.
static inline uint mergedIndexOf(SortKey key, global const SortKey* keys, uint first, uint stop, uint runLength)
{
    uint index = first;
    if (runLength == 1) {
        for (uint other = first; other < stop; ++other)
            index += comesBefore(keys[other], key);
    } else {
        for (uint run = first; run < stop; run += runLength)
            index += countBefore(keys + run, min(runLength, stop - run), key);
    }
    return index;
}

// Merges sorted runs of `runLength` keys into runs of `mergedLength`.
KERNEL_1D void mergeRuns(global const uint* counts, global const SortKey* restrict keys, List list,
                         global SortKey* restrict merged, uint runLength, uint mergedLength)
{
    const uint length = lengthOf(counts, list);
    FOR_EACH_ITEM (i, length) {
        const uint first = i - i % mergedLength;
        merged[mergedIndexOf(keys[i], keys, first, min(first + mergedLength, length), runLength)] = keys[i];
    }
}

// The last merge, which also copies the items, of `itemWords` words each, until `taken` is full.
KERNEL_1D void gatherSorted(global uint* counts, global const SortKey* restrict keys, List list, uint runLength,
                            global const uint* restrict items, uint itemWords, global uint* restrict taken,
                            List takenList)
{
    const uint length = lengthOf(counts, list);
    if (get_global_id(0) == 0 && length > 0)
        counts[takenList.x] = min(length, takenList.y);
    FOR_EACH_ITEM (i, length) {
        const uint index = mergedIndexOf(keys[i], keys, 0, length, runLength);
        for (uint word = 0; word < itemWords && index < takenList.y; ++word)
            taken[index * itemWords + word] = items[keys[i].slot * itemWords + word];
    }
}
