// Fills up to four buffers at once, since a launch costs more than most fills. A work-item writes RUN consecutive
// words: one on a GPU, so that writes coalesce, and a few pages on a CPU.

#include "kernels/common/group.cl"

static inline void fillOne(global uint* words, uint count, uint value)
{
    FOR_EACH_ITEM (run, (count + RUN - 1) / RUN) {
        const uint stop = min((run + 1) * RUN, count);
        for (uint i = run * RUN; i < stop; ++i)
            words[i] = value;
    }
}

KERNEL_1D void fill(global uint* first, global uint* second, global uint* third, global uint* fourth, uint4 counts,
                    uint4 values)
{
    fillOne(first, counts.x, values.x);
    fillOne(second, counts.y, values.y);
    fillOne(third, counts.z, values.z);
    fillOne(fourth, counts.w, values.w);
}

KERNEL_1D void clearWord(global uint* words, uint index)
{
    if (isGroupLeader())
        words[index] = 0;
}
