// Chooses the channel to segment, and estimates its background for both polarities.
//
// A work-item first averages one block of pixels. The rest is small, and one group does it: it takes the min and max of
// the blocks in each cell, through all slices, and opens and smooths those.

#include "kernels/particles/levels.cl"

static inline int2 blockCountsOf(Slab slab)
{
    return ((int2)(slab.width, slab.height) + MeanBlockSide - 1) / MeanBlockSide;
}

// A block's mean, and as its texture the mean square difference of neighbours in a row. NaN if it has no finite sample.
KERNEL_2D void averageBlocks(global const SAMPLE* restrict samples, Layout layout, Slab slab,
                             global float2* restrict blocks)
{
    const int3 corner = (int3)(get_global_id(0) * MeanBlockSide, slab.core.top + get_global_id(1) * MeanBlockSide,
                               slab.core.front + get_global_id(2));
    if (corner.x >= slab.width || !isIn(slab.core, corner))
        return;
    const int2 size = min((int2)(slab.width, slab.height) - corner.xy, (int2)MeanBlockSide);
    const int2 counts = blockCountsOf(slab);
    for (int channel = 0; channel < layout.channels; ++channel) {
        global const SAMPLE* first =
            samples + channel * layout.channelStride + indexOf(slab, corner) * layout.pixelStride;
        float3 sums = 0;
        for (int y = 0; y < size.y; ++y) {
            float previous = NAN;
#pragma unroll
            for (int x = 0; x < MeanBlockSide; ++x) {
                const float value = x < size.x ? first[(y * slab.width + x) * layout.pixelStride] : NAN;
                const float square = (value - previous) * (value - previous);
                sums +=
                    (float3)(fabs(value) < INFINITY ? (float2)(value, 1) : (float2)0, square < INFINITY ? square : 0);
                previous = value;
            }
        }
        blocks[((channel * slab.depth + corner.z) * counts.y + corner.y / MeanBlockSide) * counts.x +
               get_global_id(0)] = sums.xz / sums.y;
    }
}

// The min, the negated max, and the means of both members of the blocks.
static inline float4 summariseCell(global const float2* blocks, Slab slab, CellGrid grid, int cell)
{
    const int2 counts = blockCountsOf(slab);
    const int2 first = (int2)(cell % grid.across, cell / grid.across) * grid.side;
    const int2 stop = min(first + grid.side, counts);
    float2 extremes = INFINITY;
    float3 sums = 0;
    for (int z = 0; z < slab.depth; ++z) {
        for (int y = first.y; y < stop.y; ++y) {
            for (int x = first.x; x < stop.x; ++x) {
                const float2 block = blocks[(z * counts.y + y) * counts.x + x];
                extremes = fmin(extremes, (float2)(block.x, -block.x));
                sums += isnan(block.x) ? (float3)0 : (float3)(block, 1);
            }
        }
    }
    return (float4)(extremes, sums.xy / sums.z);
}

enum Filter { Erode, Dilate, Smooth };

// Filters along rows into `spare`, and then along columns back. Infinite values are missing.
__attribute__((always_inline)) static inline void filterCells(global float2* cells, global float2* spare, CellGrid grid,
                                                              int radius, enum Filter filter)
{
    for (int axis = 0; axis < 2; ++axis) {
        syncGroupGlobal();
        FOR_LOCAL (cell, grid.across * grid.down) {
            const int stride = axis ? grid.across : 1;
            const int at = axis ? cell / grid.across : cell % grid.across;
            const int last = (axis ? grid.down : grid.across) - 1;
            global const float2* own = (axis ? spare : cells) + cell;
            float2 result = 0;
            int present = 0;
            for (int offset = -radius; offset <= radius; ++offset) {
                const float2 value = own[(clamp(at + offset, 0, last) - at) * stride];
                const float2 joined = filter == Smooth  ? result + value
                                      : filter == Erode ? min(result, value)
                                                        : max(result, value);
                result = value.x < INFINITY ? (present++ > 0 ? joined : value) : result;
            }
            (axis ? cells : spare)[cell] = present == 0       ? (float2)INFINITY
                                           : filter == Smooth ? result / present
                                                              : result;
        }
    }
}

// `scratch` has room for four float2 a cell. The channel in which objects stand out most from the texture is chosen,
// among those from `firstChannel` up to `stopChannel`.
KERNEL_1D void estimateBackground(global const float2* restrict blocks, Slab slab, CellGrid grid, int firstChannel,
                                  int stopChannel, global float2* scratch, global float2* envelopes,
                                  global Background* background)
{
    local ReduceScratch reduction;
    const int count = grid.across * grid.down;
    const int2 blockCounts = blockCountsOf(slab);
    global float2* cells = scratch;
    global float2* means = scratch + count;
    float best = -1;
    for (int channel = firstChannel; channel < stopChannel; ++channel) {
        FOR_LOCAL (cell, count) {
            const float4 summary =
                summariseCell(blocks + channel * slab.depth * blockCounts.x * blockCounts.y, slab, grid, cell);
            cells[cell] = summary.xy;
            means[cell] = summary.zw;
        }
        filterCells(cells, scratch + 2 * count, grid, grid.radius, Erode);
        filterCells(cells, scratch + 2 * count, grid, grid.radius, Dilate);
        filterCells(cells, scratch + 2 * count, grid, grid.radius / 2, Smooth);

        // The distances of the cells from both envelopes, and their squares; the envelopes; the texture; the count.
        float8 sums = 0;
        FOR_LOCAL (cell, count) {
            const float2 gaps = fabs((float2)(means[cell].x, -means[cell].x) - cells[cell]);
            sums += isnan(means[cell].x) ? (float8)0 : (float8)(gaps, gaps * gaps, cells[cell], means[cell].y, 1);
        }
        sums = groupReduceSum(sums, &reduction);
        const float merit = min(sums.s2, sums.s3) / (sums.s6 + FLT_MIN);
        const float2 mean = sums.s45 / max(sums.s7, 1.0F);
        FOR_LOCAL (cell, merit > best ? count : 0)
            envelopes[cell] = cells[cell].x < INFINITY ? cells[cell] : mean;
        if (merit > best && isGroupLeader())
            *background = (Background){channel, log((sums.s1 + FLT_MIN) / (sums.s0 + FLT_MIN)), mean.x, -mean.y};
        best = max(best, merit);
        syncGroupGlobal();
    }
}

// Missing data takes the value of whichever envelope is more like the rest of the image.
KERNEL_2D void copyChosenChannel(global const SAMPLE* restrict samples, Layout layout, Slab slab,
                                 global const Background* restrict background, global const float2* restrict envelopes,
                                 CellGrid grid, global float* restrict plane)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    float value = samples[background->channel * layout.channelStride + indexOf(slab, pixel) * layout.pixelStride];
    if (!(fabs(value) < INFINITY)) {
        const float2 both = envelopesAt(envelopes, grid, pixel);
        value = background->brightness >= 0 ? both.x : -both.y;
    }
    plane[indexOf(slab, pixel)] = value;
}
