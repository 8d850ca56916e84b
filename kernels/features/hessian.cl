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

static inline bool filterFits(Box box, int x, int y, int reach)
{
    return inBox(box + (int4)(reach, reach, -reach, -reach), (int2)(x, y));
}

static inline float determinant(Integral integral, int x, int y, int lobe)
{
    const int far = 3 * lobe / 2;
    const int near = lobe / 2;
    const int side = lobe - 1;
    if (!filterFits(integral.area, x, y, far))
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
PLANE_KERNEL void respond(global const uint* restrict sums, Box area, global const float* variance, int octave,
                          Box places, global float* restrict responses)
{
    const int2 place = ownPixel(places);
    if (!inBox(places, place))
        return;
    const Integral integral = {sums, area};
    const float gain = *variance > 0 ? 1 / *variance : 0;
    const int2 pixel = place * (1 << octave);
    const size_t layerStride = extentOf(places).x * extentOf(places).y;
    for (int layer = 0; layer < Layers; ++layer)
        responses[layer * layerStride + indexIn(places, place)] =
            gain * determinant(integral, pixel.x, pixel.y, lobeOf(octave, layer));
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

// With no threshold, even noise counts.
static inline float leastResponse(float threshold, float2 variances, int lobe)
{
    const float noiseGain = 6.0F * lobe * (2 * lobe - 1) / (81.0F * lobe * lobe * lobe * lobe);
    return threshold > 0 ? fmax(threshold, responseToNoise * responseToNoise * noiseGain * variances.y / variances.x)
                         : 0;
}

// For showing: the root of the largest response of any layer.
PLANE_KERNEL void showResponse(global const uint* restrict sums, Box area, global const float* variance, int octaves,
                               global float* restrict shown)
{
    const int2 pixel = ownPixel(area);
    if (!inBox(area, pixel))
        return;
    float most = 0;
    for (int i = 0; i < 2 * octaves; ++i)
        most = max(most, determinant((Integral){sums, area}, pixel.x, pixel.y, lobeOf(i / 2, 1 + i % 2)));
    shown[indexIn(area, pixel)] = most > 0 ? 255 * sqrt(most / *variance) : 0;
}

// Lists the maxima between two shares of the least response. The outermost places are there only as neighbours.
PLANE_KERNEL void findMaxima(global const float* restrict responses, global const float2* variances, int2 picture,
                             int octave, Box places, float threshold, float2 shares, global uint* counts,
                             global Keypoint* keypoints, List list, global SortKey* keys)
{
    const int column = ownPixel(places).x;
    const int row = ownPixel(places).y;
    const int columns = extentOf(places).x;
    const int rows = extentOf(places).y;
    const int step = 1 << octave;
    if (!filterFits(places, column, row, 1))
        return;
    for (int layer = 1; layer < Layers - 1; ++layer) {
        if (!filterFits((Box)(0, 0, picture), column * step, row * step, 3 * lobeOf(octave, layer + 1) / 2 + step))
            return;
        global const float* response = responses + (size_t)layer * rows * columns + indexIn(places, ownPixel(places));
        if (!(*response > shares.x * threshold))
            continue;
        const float least = leastResponse(threshold, *variances, lobeOf(octave, layer));
        if (*response <= shares.x * least || *response > shares.y * least ||
            !isMaximum(response, columns, rows * columns))
            continue;
        const float3 offset = peakOffset(response, columns, rows * columns);
        uint slot;
        if (all(fabs(offset) <= 1) && claimSlot(counts, list, &slot)) {
            const float size = 3 * (lobeOf(octave, layer) + offset.z * 2 * step);
            keypoints[slot] = (Keypoint){(column + offset.x) * step, (row + offset.y) * step, size, 0, *response};
            keys[slot] = (SortKey){*response, row * step * picture.x + column * step, octave * Layers + layer, slot};
        }
    }
}
