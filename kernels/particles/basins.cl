// The watershed transform of a mask's smoothed distances. Each pixel points to its steepest neighbour uphill, and the
// pixels that reach one peak are a basin. The pointers of the full image are kept, so a path may cross tiles.

#include "kernels/particles/run_list.cl"

// A pointer is the neighbour's index in the 3×3×3 cube around the pixel.
enum { Centre = 13 };

static inline int3 offsetOf(int pointer)
{
    return (int3)(pointer % 3, pointer / 3 % 3, pointer / 9) - 1;
}

// On a plateau, a pixel points to an earlier neighbour, so no path is a loop.
KERNEL_2D void findSteepestNeighbours(global const float* restrict distances, global const uint* restrict bits,
                                      Slab slab, Spacing spacing, global uchar* restrict pointers)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.core, 1, &pixel) || !bitAt(bits, slab, pixel))
        return;
    const float own = distances[indexOf(slab, pixel)];
    float steepest = 0;
    int pointer = Centre;
    for (int slice = slab.depth > 1 ? 0 : 9; slice < (slab.depth > 1 ? 27 : 18); slice += 9) {
#pragma unroll
        for (int i = 0; i < 9; ++i) {
            const int3 offset = (int3)(i % 3 - 1, i / 3 - 1, slice / 9 - 1);
            if (!isInImage(slab, pixel + offset) || !bitAt(bits, slab, pixel + offset) || slice + i == Centre)
                continue;
            const float3 step = convert_float3(offset) * (float3)(spacing.x, spacing.y, spacing.z);
            const float rise = distances[indexOf(slab, pixel + offset)] - own;
            const float slope = rise == 0 && slice + i < Centre
                                    ? FLT_MIN
                                    : rise / sqrt(step.x * step.x + step.y * step.y + step.z * step.z);
            pointer = slope > steepest ? slice + i : pointer;
            steepest = max(slope, steepest);
        }
    }
    pointers[positionOf(slab, pixel)] = pointer;
}

static inline uint peakAbove(global const uchar* pointers, Slab slab, uint position)
{
    for (int pointer = pointers[position]; pointer != Centre; pointer = pointers[position])
        position += positionOf(slab, offsetOf(pointer));
    return position;
}

// Each pixel gets the position of its peak, and the background ~0.
KERNEL_2D void findPeaks(global const uchar* restrict pointers, global const uint* restrict bits, Slab slab,
                         global uint* restrict peaks)
{
    int3 pixel;
    if (findOwnPixel(slab, slab.area, 1, &pixel))
        peaks[indexOf(slab, pixel)] =
            bitAt(bits, slab, pixel) ? peakAbove(pointers, slab, positionOf(slab, pixel)) : ~0U;
}

// Each run lies in one basin. Its root is the run that holds the peak.
KERNEL_1D void findBasinRoots(global const uchar* restrict pointers, global const uint* restrict starts,
                              global const uint* restrict offsets, Slab slab, global const uint* counts,
                              global const Span* restrict runs, List runList, global uint* restrict roots)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList))
        roots[run] = runAt(starts, offsets, slab, pixelAt(slab, peakAbove(pointers, slab, runs[run].start)));
}
