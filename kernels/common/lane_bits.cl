// Visits the few lanes of a vector that need more work. LANES is 1 or 8.

#include "kernels/common/lanes.cl"

static inline uint laneBitsOf(IntVec truths)
{
#if LANES == 1
    return truths != 0;
#else
    const int8 bits = truths & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 folded = bits.lo | bits.hi;
    return folded.x | folded.y | folded.z | folded.w;
#endif
}

// Runs the statement for each lane that is true.
#define FOR_TRUE_LANES(lane, truths)                                                                                   \
    for (uint rest = laneBitsOf(truths), lane; lane = 31 - clz(rest & -rest), rest != 0; rest &= rest - 1)
