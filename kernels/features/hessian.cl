// SURF's detector: the determinant of a box-filter Hessian over place and scale, and its maxima to a fraction of a
// step.
//
// A work-item takes one place of an octave's grid, through all its layers. Neighbouring work-items read neighbouring
// corners of the integral image, so every read is shared through the cache.

#include "kernels/features/keypoint.cl"

static inline int lobeOf(int octave, int layer)
{
    return 1 + ((layer + 1) << (octave + 1));
}

static inline bool filterFits(int width, int height, int x, int y, int reach)
{
    return x >= reach && y >= reach && x + reach < width && y + reach < height;
}

static inline float determinant(Integral integral, int x, int y, int lobe)
{
    const int far = 3 * lobe / 2;
    const int near = lobe / 2;
    const int side = lobe - 1;
    if (!filterFits(integral.width, integral.height, x, y, far))
        return 0;
    const float xx = as_int(boxSum(integral, x - far, y - side, x + far + 1, y + side + 1) -
                            3 * boxSum(integral, x - near, y - side, x + near + 1, y + side + 1));
    const float yy = as_int(boxSum(integral, x - side, y - far, x + side + 1, y + far + 1) -
                            3 * boxSum(integral, x - side, y - near, x + side + 1, y + near + 1));
    const float xy =
        mixedWeight *
        as_int(boxSum(integral, x - lobe, y - lobe, x, y) + boxSum(integral, x + 1, y + 1, x + lobe + 1, y + lobe + 1) -
               boxSum(integral, x + 1, y - lobe, x + lobe + 1, y) - boxSum(integral, x - lobe, y + 1, x, y + lobe + 1));
    const float area = 9 * lobe * lobe;
    return (xx * yy - xy * xy) / (area * area);
}

// Responses are relative to the picture's variance, so they mean the same at every bit depth and contrast.
PLANE_KERNEL void respond(global const uint* restrict sums, int width, int height, global const float* variance,
                          int octave, int columns, int rows, global float* restrict responses)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= columns || row >= rows)
        return;
    const Integral integral = {sums, width, height};
    const float gain = *variance > 0 ? 1 / *variance : 0;
    for (int layer = 0; layer < Layers; ++layer) {
        responses[((size_t)layer * rows + row) * columns + column] =
            gain * determinant(integral, column << octave, row << octave, lobeOf(octave, layer));
    }
}

// Of equal neighbours, the first in memory wins, so a blob that lies midway between two samples is not lost.
static inline bool isMaximum(global const float* response, int rowStride, int layerStride)
{
    for (int i = 0; i < 13; ++i) {
        const int before = (i / 9 - 1) * layerStride + (i / 3 % 3 - 1) * rowStride + i % 3 - 1;
        if (response[before] >= *response || response[-before] > *response)
            return false;
    }
    return true;
}

static inline float secondDifference(global const float* at, int stride)
{
    return at[stride] + at[-stride] - 2 * *at;
}

static inline float mixedDifference(global const float* at, int a, int b)
{
    return 0.25F * ((at[a + b] + at[-a - b]) - (at[a - b] + at[b - a]));
}

// The peak of the quadratic through the neighbours (Brown and Lowe, 2002), by Cramer's rule.
static inline float3 peakOffset(global const float* at, int rowStride, int layerStride)
{
    const float3 slope =
        0.5F * (float3)(at[1] - at[-1], at[rowStride] - at[-rowStride], at[layerStride] - at[-layerStride]);
    const float xy = mixedDifference(at, 1, rowStride);
    const float xs = mixedDifference(at, 1, layerStride);
    const float ys = mixedDifference(at, rowStride, layerStride);
    const float3 a = (float3)(secondDifference(at, 1), xy, xs) / *at;
    const float3 b = (float3)(xy, secondDifference(at, rowStride), ys) / *at;
    const float3 c = (float3)(xs, ys, secondDifference(at, layerStride)) / *at;
    const float3 solved = (float3)(dot(slope, cross(b, c)), dot(slope, cross(c, a)), dot(slope, cross(a, b)));
    return -solved / *at / dot(a, cross(b, c));
}

PLANE_KERNEL void findMaxima(global const float* restrict responses, int width, int height, int octave, int columns,
                             int rows, float threshold, global uint* counts, global Keypoint* keypoints, List list,
                             global SortKey* keys)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    const int step = 1 << octave;
    for (int layer = 1; layer < Layers - 1; ++layer) {
        if (!filterFits(width, height, column * step, row * step, 3 * lobeOf(octave, layer + 1) / 2 + step))
            return;
        global const float* response = responses + ((size_t)layer * rows + row) * columns + column;
        if (!(*response > threshold) || !isMaximum(response, columns, rows * columns))
            continue;
        const float3 offset = peakOffset(response, columns, rows * columns);
        uint slot;
        if (all(fabs(offset) <= 1) && claimSlot(counts, list, &slot)) {
            const float size = 3 * (lobeOf(octave, layer) + offset.z * 2 * step);
            keypoints[slot] = (Keypoint){(column + offset.x) * step, (row + offset.y) * step, size, 0, *response};
            keys[slot] = (SortKey){*response, row * step * width + column * step, octave * Layers + layer, slot};
        }
    }
}
