// Builds the pyramid, and marks the edges of each level.

#include "kernels/common/lane_bits.cl"
#include "kernels/common/rounding.cl"
#include "kernels/common/sample_lanes.cl"
#include "kernels/hough/edge_point.cl"
#include "kernels/rims/pyramid.cl"

enum { Taps = 8 };

// These raise a blur of sigma 1 to sigma 1 in the next level's pixels. A side of even length is sampled between its
// pixels, so that the pyramid of a mirrored image is the mirrored pyramid.
static inline float tapAt(int i, int side)
{
    const float onPixels[Taps] = {0.05F, 0.12F, 0.205F, 0.25F, 0.205F, 0.12F, 0.05F, 0};
    const float betweenPixels[Taps] = {0.02F, 0.075F, 0.165F, 0.24F, 0.24F, 0.165F, 0.075F, 0.02F};
    return side % 2 ? onPixels[i] : betweenPixels[i];
}

enum { WindowColumns = LANES == 1 ? Taps : 2 * LANES + Taps };

// Sums down the window's columns, and then across them. Without the clamping, an interior pixel takes half the
// instructions.
__attribute__((always_inline)) static inline FloatVec weightedSum(global const float* plane, int2 stored, int2 size,
                                                                  int2 corner, bool isInterior)
{
    FloatVec columns[WindowColumns / LANES] = {0};
#pragma unroll
    for (int down = 0; down < Taps; ++down) {
        global const float* row =
            plane + (isInterior ? corner.y + down : clamp(corner.y + down, 0, stored.y - 1)) * stored.x;
#pragma unroll
        for (int i = 0; i < WindowColumns / LANES; ++i)
            columns[i] += tapAt(down, size.y) * (isInterior ? LOAD_VEC(row + corner.x + i * LANES)
                                                            : loadClamped(row, corner.x + i * LANES, stored.x));
    }
    FloatVec sum = 0;
#pragma unroll
    for (int across = 0; across < Taps; ++across) {
#if LANES == 1
        sum += tapAt(across, size.x) * columns[across];
#else
        sum += tapAt(across, size.x) * vload16(0, (const float*)columns + across).even;
#endif
    }
    return sum;
}

// Uses the valid pixels if they have half of the weight, so that missing areas do not grow from level to level. Not
// inlined, since it is rarely run.
__attribute__((noinline)) static float downsampleBesideMissing(global const float* plane, int2 stored, int2 size,
                                                               int2 corner)
{
    float2 sum = 0;
    for (int down = 0; down < Taps; ++down) {
        for (int across = 0; across < Taps; ++across) {
            const int2 pixel = clamp(corner + (int2)(across, down), (int2)0, stored - 1);
            const float value = plane[pixel.y * stored.x + pixel.x];
            sum += isnan(value) ? (float2)0 : tapAt(down, size.y) * tapAt(across, size.x) * (float2)(value, 1);
        }
    }
    return sum.y >= 0.5F ? sum.x / sum.y : NAN;
}

// A work-item computes LANES pixels of the next level.
KERNEL_2D void downsample(global const float* finer, global float* coarser, constant PyramidLevel* levels, int level,
                          int channels, Box part)
{
    const int2 pixel = part.xy + (int2)(get_global_id(0) * LANES, get_global_id(1));
    const int channel = get_global_id(2);
    if (!inBox(part, pixel))
        return;
    const PyramidLevel to = levels[level];
    const PyramidLevel from = levels[level - 1];
    const int2 stored = extentOf(from.stored);
    const int2 corner = 2 * pixel - 3 - from.stored.xy;
    global const float* plane = finer + (from.start * channels + channel * stored.x * stored.y);

    const bool isInterior = all(corner >= 0 && corner + (int2)(2 * LANES + Taps, Taps) <= stored);
    const FloatVec sum = isInterior ? weightedSum(plane, stored, from.size, corner, true)
                                    : weightedSum(plane, stored, from.size, corner, false);
    global float* target = coarser + (to.start * channels + channel * extentOf(to.stored).x * extentOf(to.stored).y +
                                      indexIn(to.stored, pixel));
    if (LANES > 1 && pixel.x + LANES <= part.z && !ANY_LANE(sum != sum)) {
        STORE_VEC(sum, target);
        return;
    }
    for (int lane = 0; lane < LANES && pixel.x + lane < part.z; ++lane)
        target[lane] = isnan(LANE(sum, lane))
                           ? downsampleBesideMissing(plane, stored, from.size, corner + (int2)(2 * lane, 0))
                           : LANE(sum, lane);
}

// Whether the vector's gradients are surely all too weak, as most are. This takes a fifth of the work of finding edges.
static inline bool isFlat(Image image, int2 first, float minGradient)
{
    if (first.x < 1 || first.y < 1 || first.x + LANES >= image.width || first.y + 1 >= image.height)
        return false;
    FloatVec v[WindowSide][WindowSide];
#pragma unroll
    for (int i = 0; i < 9; ++i)
        v[i / 3][i % 3] = LOAD_VEC(image.samples + (first.y + i / 3 - 1) * image.width + first.x + i % 3 - 1);
    return !ANY_LANE(magnitudeOf(gradientsAt(v, 1, 1)) > 0.99F * minGradient);
}

static inline char2 normalIn(const EdgePoints* edges, int lane)
{
    return convert_char2(nearestInt2(FLOAT2_LANE(edges->direction, lane) * normalScale));
}

// The grid has the rows of the levels from `level` up to `stop`, one below the other.
KERNEL_2D void markEdges(global const float* restrict pyramid, constant PyramidLevel* levels, int level, int stop,
                         int channels, global const GradientStats* gradientStats, global char2* restrict normals)
{
    int2 first = (int2)(get_global_id(0) * LANES, get_global_id(1));
    for (; level < stop && first.y >= extentOf(levels[level].stored).y; ++level)
        first.y -= extentOf(levels[level].stored).y;
    if (level == stop || first.x >= extentOf(levels[level].stored).x)
        return;
    const PyramidLevel own = levels[level];
    const Image image = {pyramid + own.start * channels, extentOf(own.stored).x, extentOf(own.stored).y, channels};
    global char2* target = normals + (own.start + first.y * image.width + first.x);
    const float minGradient = minRimGradient(gradientStats, level);
    const bool isWholeVector = LANES > 1 && first.x + LANES <= image.width;
    if (isWholeVector) {
        for (int lane = 0; lane < LANES; ++lane)
            target[lane] = 0;
        if (channels == 1 && isFlat(image, first, minGradient))
            return;
    }
    Derivatives around;
    EdgePoints edges;
    computeDerivatives(image, first, &around);
    findEdgePoints(around, minGradient, &edges);
    if (isWholeVector) {
        FOR_TRUE_LANES (lane, edges.isThere)
            target[lane] = normalIn(&edges, lane);
        return;
    }
    for (int lane = 0; lane < LANES && first.x + lane < image.width; ++lane)
        target[lane] = INT_LANE(edges.isThere, lane) ? normalIn(&edges, lane) : (char2)0;
}
