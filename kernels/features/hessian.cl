// SURF's detector: the determinant of a box-filter Hessian over position and scale, and its interpolated maxima.
//
// A work-item takes LANES points of an octave's grid, through all its layers. Neighbouring work-items read neighbouring
// corners of the integral image, so the cache serves most reads.

#include "kernels/common/lanes.cl"
#include "kernels/features/keypoint.cl"

static inline int lobeOf(int octave, int layer)
{
    return 1 + ((layer + 1) << (octave + 1));
}

static inline bool filterFits(Box box, int x, int y, int radius)
{
    return inBox(box + (int4)(radius, radius, -radius, -radius), (int2)(x, y));
}

static inline bool touchesMissing(Integral integral, int2 pixel, int radius)
{
    return hasMissing(integral, pixel.x - radius, pixel.y - radius, pixel.x + radius + 1, pixel.y + radius + 1);
}

// LANES pixels of a row, `step` apart, whose filters are computed together. Their sums may wrap.
typedef struct {
    global const uint* corner;
    int pitch, step;
} Row;

#if LANES == 1
typedef uint UintVec;
#define AS_INT_VEC as_int
#else
typedef JOIN(uint, LANES) UintVec;
#define AS_INT_VEC JOIN(as_int, LANES)
#endif

__attribute__((always_inline)) static inline UintVec cornersAt(Row row, int x, int y)
{
    global const uint* first = row.corner + (y * row.pitch + x);
    if (row.step == 1)
        return LOAD_RAW_VEC(first);
    uint corners[LANES];
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        corners[lane] = first[lane * row.step];
    return LOAD_RAW_VEC(corners);
}

// As boxSum().
__attribute__((always_inline)) static inline UintVec boxSums(Row row, int left, int top, int right, int bottom)
{
    return cornersAt(row, right, bottom) - cornersAt(row, left, bottom) - cornersAt(row, right, top) +
           cornersAt(row, left, top);
}

// For LANES pixels `step` apart. All their filters must be inside the area.
__attribute__((always_inline)) static inline FloatVec determinants(Integral integral, int2 first, int step, int lobe)
{
    const int pitch = extentOf(integral.area).x + 1;
    const Row row = {integral.sums + ((first.y - integral.area.y) * pitch + first.x - integral.area.x), pitch,
                     LANES == 1 ? 1 : step};
    const int far = 3 * lobe / 2;
    const int near = lobe / 2;
    const int side = lobe - 1;
    const FloatVec xx = TO_FLOAT_VEC(
        AS_INT_VEC(boxSums(row, -far, -side, far + 1, side + 1) - 3 * boxSums(row, -near, -side, near + 1, side + 1)));
    const FloatVec yy = TO_FLOAT_VEC(
        AS_INT_VEC(boxSums(row, -side, -far, side + 1, far + 1) - 3 * boxSums(row, -side, -near, side + 1, near + 1)));
    const FloatVec xy =
        mixedWeight *
        TO_FLOAT_VEC(AS_INT_VEC(boxSums(row, -lobe, -lobe, 0, 0) + boxSums(row, 1, 1, lobe + 1, lobe + 1) -
                                boxSums(row, 1, -lobe, lobe + 1, 0) - boxSums(row, -lobe, 1, 0, lobe + 1)));
    const float area = 9 * lobe * lobe;
    return (xx * yy - xy * xy) / (area * area);
}

static inline float determinant(Integral integral, int2 pixel, int lobe)
{
    if (!filterFits(integral.area, pixel.x, pixel.y, 3 * lobe / 2))
        return 0;
    const FloatVec same = determinants(integral, pixel, 0, lobe);
    return LANE(same, 0);
}

// Responses are relative to the image's variance, so they mean the same at every bit depth and contrast.
KERNEL_2D void computeResponses(global const uint* restrict sums, Box area, global const float* variance, int octave,
                                Box grid, global float* restrict responses)
{
    const int2 position = grid.xy + (int2)(get_global_id(0) * LANES, get_global_id(1));
    if (!inBox(grid, position))
        return;
    const Integral integral = {sums, area};
    const float gain = *variance > 0 ? 1 / *variance : 0;
    const int step = 1 << octave;
    const int2 pixel = position * step;
    const size_t layerStride = extentOf(grid).x * extentOf(grid).y;
    for (int layer = 0; layer < Layers; ++layer) {
        const int lobe = lobeOf(octave, layer);
        global float* target = responses + (layer * layerStride + indexIn(grid, position));
        if (LANES > 1 && position.x + LANES <= grid.z &&
            filterFits(area - (Box)(0, 0, (LANES - 1) * step, 0), pixel.x, pixel.y, 3 * lobe / 2)) {
            STORE_VEC(
                gain * (step == 1 ? determinants(integral, pixel, 1, lobe) : determinants(integral, pixel, step, lobe)),
                target);
            continue;
        }
        for (int lane = 0; lane < LANES && position.x + lane < grid.z; ++lane)
            target[lane] = gain * determinant(integral, pixel + (int2)(lane * step, 0), lobe);
    }
}

// Ties go to the first in memory, so a blob midway between two samples is not lost.
static inline bool isMaximum(global const float* response, int rowStride, int layerStride)
{
    // Most points fail against their nearest neighbours. The other neighbours are read without branching.
    if (response[-1] >= *response || response[1] > *response || response[-rowStride] >= *response ||
        response[rowStride] > *response)
        return false;
    bool isBeaten = false;
#pragma unroll
    for (int i = 0; i < 12; ++i) {
        const int before = (i / 9 - 1) * layerStride + (i / 3 % 3 - 1) * rowStride + i % 3 - 1;
        isBeaten |= (response[before] >= *response) | (response[-before] > *response);
    }
    return !isBeaten;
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
    const float3 gradient =
        0.5F * (float3)(at[1] - at[-1], at[rowStride] - at[-rowStride], at[layerStride] - at[-layerStride]);
    const float xy = mixedDifference(at, 1, rowStride);
    const float xs = mixedDifference(at, 1, layerStride);
    const float ys = mixedDifference(at, rowStride, layerStride);
    const float3 a = (float3)(secondDifference(at, 1), xy, xs) / *at;
    const float3 b = (float3)(xy, secondDifference(at, rowStride), ys) / *at;
    const float3 c = (float3)(xs, ys, secondDifference(at, layerStride)) / *at;
    const float3 solved = (float3)(dot(gradient, cross(b, c)), dot(gradient, cross(c, a)), dot(gradient, cross(a, b)));
    return -solved / *at / dot(a, cross(b, c));
}

// A threshold of zero also disables the noise limit.
static inline float minResponse(float threshold, float2 variances, int lobe)
{
    const float noiseGain = 6.0F * lobe * (2 * lobe - 1) / (81.0F * lobe * lobe * lobe * lobe);
    return threshold > 0 ? fmax(threshold, responseToNoise * responseToNoise * noiseGain * variances.y / variances.x)
                         : 0;
}

// For display: the square root of the largest response of any layer.
KERNEL_2D void showResponse(global const uint* restrict sums, Box area, global const float* variance, int octaves,
                            global float* restrict shown)
{
    const int2 pixel = workItemPixel(area);
    if (!inBox(area, pixel))
        return;
    float largest = 0;
    for (int i = 0; i < 2 * octaves; ++i) {
        const int lobe = lobeOf(i / 2, 1 + i % 2);
        if (filterFits(area, pixel.x, pixel.y, 3 * lobe / 2) &&
            !touchesMissing((Integral){sums, area}, pixel, 3 * lobe / 2))
            largest = max(largest, determinant((Integral){sums, area}, pixel, lobe));
    }
    shown[indexIn(area, pixel)] = largest > 0 ? 255 * sqrt(largest / *variance) : 0;
}

// Appends the maxima above minResponse() to `keypoints`, and those that reach only `nearMissRatio` of it to `faint`.
// The outermost grid points serve only as neighbours.
KERNEL_2D void findMaxima(global const float* restrict responses, global const uint* restrict sums, Box area,
                          global const float2* variances, int2 imageSize, int octave, Box grid, float threshold,
                          float nearMissRatio, global uint* counts, global Keypoint* keypoints, List list,
                          global SortKey* keys, global Keypoint* faint, List faintList, global SortKey* faintKeys)
{
    const int column = workItemPixel(grid).x;
    const int row = workItemPixel(grid).y;
    const int columns = extentOf(grid).x;
    const int rows = extentOf(grid).y;
    const int step = 1 << octave;
    if (!filterFits(grid, column, row, 1))
        return;
    for (int layer = 1; layer < Layers - 1; ++layer) {
        const int radius = 3 * lobeOf(octave, layer + 1) / 2 + step;
        if (!filterFits((Box)(0, 0, imageSize), column * step, row * step, radius))
            return;
        global const float* response = responses + (size_t)layer * rows * columns + indexIn(grid, workItemPixel(grid));
        if (!(*response > nearMissRatio * threshold) || !isMaximum(response, columns, rows * columns))
            continue;
        const float limit = minResponse(threshold, *variances, lobeOf(octave, layer));
        if (*response <= nearMissRatio * limit ||
            touchesMissing((Integral){sums, area}, workItemPixel(grid) * step, radius))
            continue;
        const bool isFaint = *response <= limit;
        const float3 offset = peakOffset(response, columns, rows * columns);
        uint slot;
        if (all(fabs(offset) <= 1) &&
            (isFaint ? claimSlot(counts, faintList, &slot) : claimSlot(counts, list, &slot))) {
            const float size = 3 * (lobeOf(octave, layer) + offset.z * 2 * step);
            (isFaint ? faint : keypoints)[slot] =
                (Keypoint){(column + offset.x) * step, (row + offset.y) * step, size, 0, *response};
            (isFaint ? faintKeys : keys)[slot] =
                (SortKey){*response, row * step * imageSize.x + column * step, octave * Layers + layer, slot};
        }
    }
}
