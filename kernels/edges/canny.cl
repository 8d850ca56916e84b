// Canny edge detection ("A computational approach to edge detection", 1986), matching OpenCV pixel for pixel.
//
// Hysteresis uses connected components by lock-free union-find (Playne and Hawick, 2018), so it takes three launches
// for edges of any length, and the host never polls for convergence. Pixel i is node i + 1. Node 0 means "strong"; as
// the smallest node, it is the root of every chain that touches a strong pixel.
//
// First a group thins and links one block in local memory. Then a work-item joins one pixel across a seam between
// blocks. Last, a work-item follows one pixel to its root.

#include "kernels/common/box.cl"
#include "kernels/common/gradient_stats.cl"
#include "kernels/common/group.cl"
#include "kernels/common/lane_bits.cl"
#include "kernels/common/sample_lanes.cl"
#include "kernels/common/sobel.cl"
#include "kernels/edges/canny_constants.h"

enum { StrongNode = 0, NoNode = -1 };
enum {
    TilePixels = TILE_X * TILE_Y,
    PaddedWidth = VEC_COUNT(TILE_X + 2) * LANES,
    PaddedPixels = PaddedWidth * (TILE_Y + 2)
};

// Once a pixel is classified, one of these replaces its step across the edge, which is positive.
enum { NoEdge = 0, WeakEdge = -1, StrongEdge = -2 };

// The CPU tuning joins the blocks in one work-item, which is quicker than paying for atomics.
enum { IsSequential = GROUP * GROUPS == 1 };

// A macro, since OpenCL C 1.2 has no generic address space. `parents[i]` is the parent of node i + 1.
#define DEFINE_UNITE(unite, space, read, lower)                                                                        \
    static inline void unite(space int* parents, int a, int b)                                                         \
    {                                                                                                                  \
        while (a != b) {                                                                                               \
            const int higher = max(a, b);                                                                              \
            b = min(a, b);                                                                                             \
            a = read(parents + higher - 1);                                                                            \
            if (a == higher)                                                                                           \
                a = lower(parents + higher - 1, b);                                                                    \
            if (a == higher)                                                                                           \
                return;                                                                                                \
        }                                                                                                              \
    }

#define READ_ATOMICALLY(address) atomic_or(address, 0)
#define READ_GLOBAL(address) (IsSequential ? *(address) : READ_ATOMICALLY(address))
#define READ_LOCAL(address) (GROUP == 1 ? *(address) : READ_ATOMICALLY(address))
#define LOWER_LOCAL(address, value) (GROUP == 1 ? (*(address) = (value), higher) : atomic_min(address, value))
DEFINE_UNITE(uniteGlobally, global, READ_GLOBAL, atomic_min)
DEFINE_UNITE(uniteLocally, local, READ_LOCAL, LOWER_LOCAL)

// A negative threshold means automatic.
static inline float2 chooseThresholds(float low, float high, global const GradientStats* levels)
{
    if (high < 0) {
        high = sobelL1PerGradient * clamp(highToNoise * levels->noise, minHighToContrast * levels->contrast,
                                          maxHighToContrast * levels->contrast);
        high = max(max(high, sobelL1PerGradient * highToPixelNoise * levels->pixelNoise), low);
    }
    return (float2)(low < 0 ? lowToHigh * high : low, high);
}

// strongestSobel() of LANES pixels.
__attribute__((always_inline)) static inline void sobelOfLanes(Image image, int x, int y, FloatVec* across,
                                                               FloatVec* down)
{
    for (int channel = 0; channel < image.channels; ++channel) {
        FloatVec v[3][3];
        const bool isInterior = LANES > 1 && x > 0 && x + LANES < image.width;
#pragma unroll
        for (int i = 0; i < 9; ++i) {
            global const SAMPLE* row =
                image.samples + (channel * image.height + clamp(y + i / 3 - 1, 0, image.height - 1)) * image.width;
            v[i / 3][i % 3] =
                isInterior ? LOAD_VEC(row + x + i % 3 - 1) : TO_FLOAT_VEC(loadClamped(row, x + i % 3 - 1, image.width));
        }
        const FloatVec falling = v[2][2] - v[0][0];
        const FloatVec rising = v[0][2] - v[2][0];
        const FloatVec ownAcross = falling + rising + 2 * (v[1][2] - v[1][0]);
        const FloatVec ownDown = falling - rising + 2 * (v[2][1] - v[0][1]);
        const IntVec isStronger =
            channel == 0 ? (IntVec)-1 : fabs(ownAcross) + fabs(ownDown) > fabs(*across) + fabs(*down);
        *across = isStronger ? ownAcross : *across;
        *down = isStronger ? ownDown : *down;
    }
}

// The offset, within the padded block, of the neighbour across the edge.
static inline IntVec stepAcross(FloatVec across, FloatVec down)
{
    const FloatVec sector = tangentOfSector * fabs(across);
    const IntVec diagonal = (across < 0) != (down < 0) ? (IntVec)(PaddedWidth - 1) : (IntVec)(PaddedWidth + 1);
    const IntVec steep = fabs(down) - 2 * fabs(across) > sector ? (IntVec)PaddedWidth : diagonal;
    // With `?:` the compiler would widen a vector of booleans to ones, which Oclgrind turns into 255s.
    return select(steep, (IntVec)1, fabs(down) < sector);
}

// A CPU has no quick gather, so it loads all four neighbours on that side.
static inline FloatVec neighbourAt(local const float* magnitude, IntVec step, int side)
{
#if LANES == 1
    return magnitude[side * step];
#else
    const FloatVec straight = step == 1 ? LOAD_VEC(magnitude + side) : LOAD_VEC(magnitude + side * PaddedWidth);
    return step == PaddedWidth - 1   ? LOAD_VEC(magnitude + side * (PaddedWidth - 1))
           : step == PaddedWidth + 1 ? LOAD_VEC(magnitude + side * (PaddedWidth + 1))
                                     : straight;
#endif
}

static inline IntVec classify(local const float* magnitude, IntVec step, float2 thresholds)
{
    const FloatVec own = LOAD_VEC(magnitude);
    const FloatVec after = neighbourAt(magnitude, step, 1);
    const IntVec isStraight = step == 1 || step == PaddedWidth;
    const IntVec peaks = own > neighbourAt(magnitude, step, -1) && (own > after || (isStraight && own == after));
    return peaks && own > thresholds.x ? (own > thresholds.y ? (IntVec)StrongEdge : (IntVec)WeakEdge) : (IntVec)NoEdge;
}

static inline int paddedIndexOf(uint i)
{
    return (i / TILE_X + 1) * PaddedWidth + i % TILE_X + 1;
}

// The padding is never classified, so it matches no kind of edge.
static inline void linkWeakPixel(local const int* kinds, local int* parents, int i)
{
    local const int* own = kinds + paddedIndexOf(i);
    bool touchesStrong = false;
#pragma unroll
    for (int other = 0; other < 9; ++other) {
        const int kind = own[(other / 3 - 1) * PaddedWidth + other % 3 - 1];
        touchesStrong |= kind == StrongEdge;
        if (other < 4 && kind == WeakEdge)
            uniteLocally(parents, i + 1, i + 1 + (other / 3 - 1) * TILE_X + other % 3 - 1);
    }
    if (touchesStrong)
        uniteLocally(parents, i + 1, StrongNode);
}

static inline int imageLabelOf(local const int* parents, int root, int2 corner, int width)
{
    while (root > StrongNode && parents[root - 1] != root)
        root = parents[root - 1];
    return root > StrongNode ? (corner.y + (root - 1) / TILE_X) * width + corner.x + (root - 1) % TILE_X + 1 : root;
}

KERNEL_1D void thinAndLink(global const SAMPLE* restrict input, int width, int height, int channels, Box linked,
                           float low, float high, global const GradientStats* levels, global float2* chosen,
                           global int* restrict labels)
{
    local float magnitudes[PaddedPixels];
    local int kinds[PaddedPixels];
    local int parents[TilePixels];

    const Image image = {input, width, height, channels};
    const int left = get_group_id(0) * TILE_X;
    const int top = get_group_id(1) * TILE_Y;
    FOR_LOCAL (run, PaddedPixels / LANES) {
        const int x = left + (uint)run * LANES % PaddedWidth - 1;
        const int y = top + (uint)run * LANES / PaddedWidth - 1;
        FloatVec across = 0;
        FloatVec down = 0;
        if ((uint)y < height && x < width)
            sobelOfLanes(image, x, y, &across, &down);
        const FloatVec column = (float)x + laneIndices();
        const FloatVec norm = column >= 0 && column < (float)width ? fabs(across) + fabs(down) : (FloatVec)0;
        // NaN fails every comparison, so missing data makes no edge, and neither does the pixel beside it.
        STORE_VEC(norm < INFINITY ? norm : (FloatVec)NAN, magnitudes + run * LANES);
        STORE_VEC(stepAcross(across, down), kinds + run * LANES);
    }
    syncGroup();

    const float2 thresholds = chooseThresholds(low, high, levels);
    if (high < 0 && get_global_id(0) == 0 && get_global_id(1) == 0)
        *chosen = thresholds;
    FOR_LOCAL (run, TilePixels / LANES) {
        const uint i = run * LANES;
        const int padded = paddedIndexOf(i);
        const FloatVec x = (float)(left + i % TILE_X) + laneIndices();
        const int y = top + i / TILE_X;
        IntVec kind = NoEdge;
        if (y >= linked.y && y < linked.w)
            kind = x >= (float)linked.x && x < (float)linked.z
                       ? classify(magnitudes + padded, LOAD_RAW_VEC(kinds + padded), thresholds)
                       : kind;
        STORE_VEC(kind, kinds + padded);
        const IntVec own = (int)(i + 1) + TO_INT_VEC(laneIndices());
        STORE_VEC(kind == WeakEdge ? own : kind == StrongEdge ? (IntVec)StrongNode : (IntVec)NoNode, parents + i);
    }
    syncGroup();

    FOR_LOCAL (run, TilePixels / LANES) {
        FOR_TRUE_LANES (lane, LOAD_RAW_VEC(kinds + paddedIndexOf(run * LANES)) == WeakEdge)
            linkWeakPixel(kinds, parents, run * LANES + lane);
    }
    syncGroup();

    FOR_LOCAL (run, TilePixels / LANES) {
        const int2 pixel = (int2)(left + (uint)run * LANES % TILE_X, top + (uint)run * LANES / TILE_X);
        if (!contains(image, pixel.x, pixel.y))
            continue;
        local const int* own = parents + run * LANES;
        global int* target = labels + (pixel.y * width + pixel.x);
        if (LANES > 1 && pixel.x + LANES <= width) {
            STORE_VEC(LOAD_RAW_VEC(own), target);
            FOR_TRUE_LANES (lane, LOAD_RAW_VEC(own) > StrongNode)
                target[lane] = imageLabelOf(parents, own[lane], (int2)(left, top), width);
            continue;
        }
        for (int lane = 0; lane < min(LANES, width - pixel.x); ++lane)
            target[lane] = imageLabelOf(parents, own[lane], (int2)(left, top), width);
    }
}

static inline void joinAcrossSeam(global int* labels, int pixel, int along, int length, int2 strides)
{
    const int own = READ_GLOBAL(labels + pixel);
    for (int beside = max(-along, -1); own != NoNode && beside <= min(length - 1 - along, 1); ++beside) {
        const int other = READ_GLOBAL(labels + pixel - strides.y + beside * strides.x);
        if (other != NoNode)
            uniteGlobally(labels, own, other);
    }
}

// `seams` counts the vertical ones and the horizontal ones.
KERNEL_1D void joinBlocks(global int* labels, int width, int height, int2 seams, int2 block)
{
    FOR_EACH_ITEM (i, seams.y * width + seams.x * height) {
        const bool isHorizontal = i < seams.y * width;
        const uint2 place = isHorizontal ? (uint2)(i, width) : (uint2)(i - seams.y * width, seams.x);
        const int row = place.x / place.y;
        const int column = place.x % place.y;
        joinAcrossSeam(labels,
                       isHorizontal ? (row + 1) * block.y * width + column : row * width + (column + 1) * block.x,
                       isHorizontal ? column : row, isHorizontal ? width : height,
                       isHorizontal ? (int2)(1, width) : (int2)(width, 1));
    }
}

KERNEL_2D void keepStrongChains(global const int* restrict labels, int width, int height, global uchar* restrict edges)
{
    const int x = get_global_id(0) * LANES;
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const int first = y * width + x;
    uint unresolved = (1U << min(LANES, width - x)) - 1;
#if LANES > 1
    if (x + LANES <= width) {
        const int8 roots = vload8(0, labels + first);
        vstore8(convert_uchar8((roots == StrongNode) & (int8)EdgeValue), 0, edges + first);
        unresolved = laneBitsOf(roots > StrongNode);
    }
#endif
    for (; unresolved != 0; unresolved &= unresolved - 1) {
        const int pixel = first + (LANES == 1 ? 0 : 31 - clz(unresolved & -unresolved));
        int root = labels[pixel];
        while (root > StrongNode && labels[root - 1] != root)
            root = labels[root - 1];
        edges[pixel] = root == StrongNode ? EdgeValue : 0;
    }
}

// For a tiled image: each pixel on a seam between tiles is a node of a second union-find forest, shared by all tiles.
KERNEL_1D void initSeamNodes(global int* parents, uint count)
{
    FOR_EACH_ITEM (i, count)
        parents[i] = i + 1;
}

static inline int seamNodeOf(int2 pixel, int2 imageSize, int2 step)
{
    if (pixel.y > 0 && pixel.y % step.y == 0)
        return (pixel.y / step.y - 1) * imageSize.x + pixel.x + 1;
    if (pixel.x > 0 && pixel.x % step.x == 0)
        return (imageSize.y - 1) / step.y * imageSize.x + (pixel.x / step.x - 1) * imageSize.y + pixel.y + 1;
    return NoNode;
}

// Safe while other work-items merge trees.
static inline int rootOf(global int* parents, int node)
{
    for (int child = NoNode; node > StrongNode && node != child;) {
        child = node;
        node = READ_ATOMICALLY(parents + child - 1);
    }
    return node;
}

// A work-item takes one pixel on the border of `linked`. A chain's representative is its smallest seam node.
KERNEL_1D void linkTileBorder(int task, global int* labels, Box area, Box linked, int2 imageSize, int2 step,
                              global int* representatives, global int* parents)
{
    const int along = get_global_id(0);
    const int side = get_global_id(1);
    const int2 corner = side % 2 ? linked.zw - 1 : linked.xy;
    const int2 pixel = side < 2 ? (int2)(linked.x + along, corner.y) : (int2)(corner.x, linked.y + along);
    const int node = inBox(linked, pixel) ? seamNodeOf(pixel, imageSize, step) : NoNode;
    const int root = node == NoNode ? NoNode : rootOf(labels, indexIn(area, pixel) + 1);
    if (root == NoNode)
        return;
    if (task == JoinSeamNodes)
        uniteGlobally(parents, node, root == StrongNode ? StrongNode : representatives[root - 1]);
    else if (root != StrongNode && task == ClearRepresentatives)
        atomic_xchg(representatives + root - 1, INT_MAX);
    else if (root != StrongNode && task == ChooseRepresentatives)
        atomic_min(representatives + root - 1, node);
    else if (task == InheritStrength && rootOf(parents, node) == StrongNode)
        uniteGlobally(labels, root, StrongNode);
}
