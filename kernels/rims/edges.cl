// Builds the pyramid, and marks the edges of each level.

#include "kernels/common/rounding.cl"
#include "kernels/hough/edge_point.cl"
#include "kernels/rims/pyramid.cl"

// Every second sample from `x` on, with a replicated border.
__attribute__((always_inline)) static inline FloatVec everySecond(global const float* row, int x, int width,
                                                                  bool isInterior)
{
#if LANES == 8
    if (isInterior)
        return vload16(0, row + x).even;
#endif
    float values[LANES];
#pragma unroll 1
    for (int lane = 0; lane < LANES; ++lane)
        values[lane] = row[isInterior ? x + 2 * lane : clamp(x + 2 * lane, 0, width - 1)];
    return LOAD_VEC(values);
}

enum { Taps = 8 };

// These raise a blur of sigma 1 to sigma 1 in the next level's pixels. A side of even length is sampled between its
// pixels, so that the pyramid of a mirrored image is the mirrored pyramid.
static inline float tapAt(int i, int side)
{
    const float onPixels[Taps] = {0.05F, 0.12F, 0.205F, 0.25F, 0.205F, 0.12F, 0.05F, 0};
    const float betweenPixels[Taps] = {0.02F, 0.075F, 0.165F, 0.24F, 0.24F, 0.165F, 0.075F, 0.02F};
    return side % 2 ? onPixels[i] : betweenPixels[i];
}

// Without the clamping, an interior pixel takes half the instructions.
__attribute__((always_inline)) static inline FloatVec weightedSum(global const float* plane, int2 stored, int2 size,
                                                                  int2 corner, bool isInterior)
{
    FloatVec sum = 0;
#pragma unroll
    for (int down = 0; down < Taps; ++down) {
        global const float* row =
            plane + (isInterior ? corner.y + down : clamp(corner.y + down, 0, stored.y - 1)) * stored.x;
        FloatVec rowSum = 0;
#pragma unroll
        for (int across = 0; across < Taps; ++across)
            rowSum += tapAt(across, size.x) * everySecond(row, corner.x + across, stored.x, isInterior);
        sum += tapAt(down, size.y) * rowSum;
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
    for (int lane = 0; lane < LANES && pixel.x + lane < part.z; ++lane)
        target[lane] = isnan(LANE(sum, lane))
                           ? downsampleBesideMissing(plane, stored, from.size, corner + (int2)(2 * lane, 0))
                           : LANE(sum, lane);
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
    Derivatives around;
    EdgePoints edges;
    computeDerivatives(image, first, &around);
    findEdgePoints(around, minRimGradient(gradientStats, level), &edges);
    global char2* target = normals + (own.start + first.y * image.width + first.x);
    if (LANES > 1 && first.x + LANES <= image.width && !ANY_LANE(edges.isThere)) {
        for (int lane = 0; lane < LANES; ++lane)
            target[lane] = 0;
        return;
    }
    for (int lane = 0; lane < LANES && first.x + lane < image.width; ++lane)
        target[lane] = INT_LANE(edges.isThere, lane)
                           ? convert_char2(nearestInt2(FLOAT2_LANE(edges.direction, lane) * normalScale))
                           : (char2)0;
}
