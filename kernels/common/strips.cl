// For kernels that do little work on each sample. A work-item takes a vertical strip of ROWS samples and loads them all
// before it stores any, so that a GPU has enough loads in flight to use its bandwidth. On a CPU, ROWS is 1.

#include "kernels/common/group.cl"

#define FOR_STRIP(i) _Pragma("unroll") for (int i = 0; i < ROWS; ++i)

// The position of this work-item's sample i.
static inline int2 stripPixel(int i)
{
    return (int2)(get_global_id(0), get_global_id(1) * ROWS + i);
}

static inline bool isInStrip(int2 size, int i)
{
    return stripPixel(i).x < size.x && stripPixel(i).y < size.y;
}

// Its index in a buffer whose rows are `pitch` apart. The last row stands for any below it, so a load needs no branch.
static inline int stripIndex(int2 size, int pitch, int i)
{
    return (ROWS == 1 ? stripPixel(i).y : min(stripPixel(i).y, size.y - 1)) * pitch + stripPixel(i).x;
}

// Stores `value` for each sample i of the strip that lies within `size`. `output` has `step` elements per pixel.
#define STORE_STRIP(output, size, step, i, value)                                                                      \
    FOR_STRIP (i)                                                                                                      \
        if (isInStrip(size, i))                                                                                        \
    (output)[stripIndex(size, (size).x, i) * (step)] = (value)

// Copies a plane of that size, between buffers with `fromStep` and `toStep` elements per pixel.
static inline void copyStrip(global const SAMPLE* from, int fromPitch, int fromStep, global SAMPLE* to, int toStep,
                             int2 size)
{
    SAMPLE values[ROWS];
    FOR_STRIP (i)
        values[i] = from[stripIndex(size, fromPitch, i) * fromStep];
    STORE_STRIP(to, size, toStep, i, values[i]);
}
