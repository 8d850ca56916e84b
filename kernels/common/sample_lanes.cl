// Vectors of LANES samples, at any place in a row.

#include "kernels/common/lanes.cl"

#if LANES == 1
typedef SAMPLE SampleVec;
#else
typedef JOIN(SAMPLE, LANES) SampleVec;
#endif

// Replicates the border.
static inline SampleVec loadClamped(global const SAMPLE* row, int x, int width)
{
    if (LANES > 1 && x >= 0 && x + LANES <= width)
        return LOAD_RAW_VEC(row + x);
    SAMPLE lanes[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        lanes[lane] = row[clamp(x + lane, 0, width - 1)];
    return LOAD_RAW_VEC(lanes);
}

// Leaves out the lanes beyond the row.
static inline void storeClipped(SampleVec samples, global SAMPLE* row, int x, int width)
{
    if (x + LANES <= width) {
        STORE_VEC(samples, row + x);
        return;
    }
    SAMPLE lanes[LANES];
    STORE_VEC(samples, lanes);
    for (int lane = 0; lane < width - x; ++lane)
        row[x + lane] = lanes[lane];
}
