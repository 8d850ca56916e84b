// The runs of a bit mask, listed in reading order. `starts` is a bit mask of their first pixels, and `offsets` has for
// each word the number of runs before it. A pixel thus finds its run with no search.

#include "kernels/common/list.cl"
#include "kernels/particles/bit_mask.cl"

// A run by the positions of its first pixel and of the one after its last.
typedef struct {
    uint start, end;
} Span;

// The pixel must be in a run.
static inline uint runAt(global const uint* starts, global const uint* offsets, Slab slab, int3 pixel)
{
    const int word = wordOf(slab, pixel);
    return offsets[word] + popcount(starts[word] << (31 - (pixel.x & 31))) - 1;
}
