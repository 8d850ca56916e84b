// The exclusive prefix sum of an array, in two launches. Each group sums one chunk. It then adds up the chunks before
// its own, and scans that. No group waits for another, which OpenCL does not allow.

#include "kernels/common/group.cl"
#include "kernels/common/list.cl"

enum { PerItem = 4, Step = PerItem * GROUP };

// This group's range. The array has `length` elements or, if that is 0, as many as the list.
static inline uint2 ownChunk(uint length, global const uint* counts, List list)
{
    const uint total = length > 0 ? length : lengthIfItFits(counts, list);
    const uint chunk = (total + get_num_groups(0) * Step - 1) / (get_num_groups(0) * Step) * Step;
    return min((uint2)(get_group_id(0), get_group_id(0) + 1) * chunk, (uint2)total);
}

static inline uint termOf(uint value, int countsBits)
{
    return countsBits ? popcount(value) : value;
}

__attribute__((always_inline)) static inline uint sumOverGroup(uint own, local uint* sum)
{
    if (isGroupLeader())
        *sum = 0;
    syncGroup();
    atomicAddLocal(sum, own);
    syncGroup();
    return *sum;
}

KERNEL_1D void sumChunks(global const uint* restrict values, int countsBits, uint length, global const uint* counts,
                         List list, global uint* restrict chunkSums)
{
    local uint sum;
    const uint2 chunk = ownChunk(length, counts, list);
    uint own = 0;
    FOR_LOCAL (i, (int)(chunk.y - chunk.x))
        own += termOf(values[chunk.x + i], countsBits);
    const uint all = sumOverGroup(own, &sum);
    if (isGroupLeader())
        chunkSums[get_group_id(0)] = all;
}

// The sum of all goes to `totals[totalIndex]`.
KERNEL_1D void scanChunks(global const uint* restrict values, int countsBits, uint length, global const uint* counts,
                          List list, global const uint* restrict chunkSums, global uint* restrict offsets,
                          global uint* totals, uint totalIndex)
{
    local uint sum;
    local uint partial[2][GROUP];
    const uint2 chunk = ownChunk(length, counts, list);
    const int item = get_local_id(0);
    uint earlier = 0;
    FOR_LOCAL (i, (int)get_group_id(0))
        earlier += chunkSums[i];
    uint base = sumOverGroup(earlier, &sum);
    if (isGroupLeader() && get_group_id(0) + 1 == get_num_groups(0))
        totals[totalIndex] = base + chunkSums[get_group_id(0)];

    for (uint start = chunk.x; start < chunk.y; start += Step) {
        const uint first = start + item * PerItem;
        uint terms[PerItem];
        uint own = 0;
#pragma unroll
        for (int i = 0; i < PerItem; ++i)
            own += terms[i] = first + i < chunk.y ? termOf(values[first + i], countsBits) : 0;

        // Hillis and Steele's scan of the work-items' sums.
        int side = 0;
        partial[0][item] = own;
        syncGroup();
#pragma unroll
        for (int reach = 1; reach < GROUP; reach *= 2, side ^= 1) {
            partial[side ^ 1][item] = partial[side][item] + (item >= reach ? partial[side][item - reach] : 0);
            syncGroup();
        }
        uint offset = base + partial[side][item] - own;
        base += partial[side][GROUP - 1];
#pragma unroll
        for (int i = 0; i < PerItem; ++i) {
            if (first + i < chunk.y)
                offsets[first + i] = offset;
            offset += terms[i];
        }
        syncGroup();
    }
}
