// Sets every word of a buffer. A work-item writes runs of RUN words: one on a GPU, where neighbours should write
// neighbouring words, and a few pages on a CPU.

#include "kernels/common/group.cl"

GROUP_KERNEL void fill(global uint* words, uint count, uint value)
{
    FOR_EACH_ITEM (run, (count + RUN - 1) / RUN) {
        const uint stop = min((run + 1) * RUN, count);
        for (uint i = run * RUN; i < stop; ++i)
            words[i] = value;
    }
}

GROUP_KERNEL void clearWord(global uint* words, uint index)
{
    if (leadsGroup())
        words[index] = 0;
}
