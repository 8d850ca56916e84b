// Canny's edges ("A computational approach to edge detection", 1986), pixel for pixel as OpenCV draws them.
//
// Hysteresis is done as connected components, by lock-free union-find (Playne and Hawick, 2018), so it takes three
// launches however long an edge is and the host never has to ask whether it has settled. Pixel i is node i + 1. Node 0
// stands for "strong", and as the least node it is the root of every chain that touches a strong pixel.
//
// A group thins and links one block in local memory. Then a work-item joins one pixel across a seam, and last a
// work-item follows one pixel to its root.

#include "kernels/common/box.cl"
#include "kernels/common/group.cl"
#include "kernels/common/slope_levels.cl"
#include "kernels/common/sobel.cl"
#include "kernels/edges/canny_rules.h"

enum { StrongNode = 0, NoNode = -1 };
enum { NoEdge, WeakEdge, StrongEdge };
enum { TilePixels = TILE_X * TILE_Y, RimmedX = TILE_X + 2, RimmedPixels = RimmedX * (TILE_Y + 2) };

#if TILE_X > 252
#error "A step to the next row must fit a byte"
#endif

// OpenCL C 1.2 has no pointer that fits both address spaces. `parents[i]` is the parent of node i + 1.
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
DEFINE_UNITE(uniteGlobally, global, READ_ATOMICALLY, atomic_min)
DEFINE_UNITE(uniteLocally, local, READ_ATOMICALLY, atomic_min)

// A limit below zero is automatic.
static inline float2 chooseLimits(float low, float high, global const SlopeLevels* levels)
{
    if (high < 0) {
        high = magnitudeToSlope * clamp(highToNoise * levels->noise, leastHighToContrast * levels->contrast,
                                        mostHighToContrast * levels->contrast);
        high = max(max(high, magnitudeToSlope * highToPixelNoise * levels->pixelNoise), low);
    }
    return (float2)(low < 0 ? lowToHigh * high : low, high);
}

// How far along the rimmed block the neighbour across the edge lies.
static inline uchar stepAcross(float2 gradient)
{
    const float2 size = fabs(gradient);
    if (size.y < tangentOfSector * size.x)
        return 1;
    if (size.y - 2 * size.x > tangentOfSector * size.x)
        return RimmedX;
    return (gradient.x < 0) != (gradient.y < 0) ? RimmedX - 1 : RimmedX + 1;
}

static inline uchar classify(local const float* magnitude, int step, float2 limits)
{
    const bool straight = step == 1 || step == RimmedX;
    const bool peaks =
        *magnitude > magnitude[-step] && (*magnitude > magnitude[step] || (straight && *magnitude == magnitude[step]));
    if (!peaks || *magnitude <= limits.x)
        return NoEdge;
    return *magnitude > limits.y ? StrongEdge : WeakEdge;
}

static inline void linkWeakPixel(local const uchar* kinds, local int* parents, int i)
{
    const int x = i % TILE_X;
    const int y = i / TILE_X;
    for (int row = max(y - 1, 0); row <= min(y + 1, TILE_Y - 1); ++row) {
        for (int column = max(x - 1, 0); column <= min(x + 1, TILE_X - 1); ++column) {
            const int other = row * TILE_X + column;
            if (kinds[other] == StrongEdge)
                uniteLocally(parents, i + 1, StrongNode);
            else if (kinds[other] == WeakEdge && other < i)
                uniteLocally(parents, i + 1, other + 1);
        }
    }
}

GROUP_KERNEL void thinAndLink(global const SAMPLE* restrict input, int width, int height, int channels, Box linked,
                              float low, float high, global const SlopeLevels* levels, global int* restrict labels)
{
    local float magnitudes[RimmedPixels];
    local uchar steps[RimmedPixels];
    local uchar kinds[TilePixels];
    local int parents[TilePixels];

    const Picture picture = {input, width, height, channels};
    const int left = get_group_id(0) * TILE_X;
    const int top = get_group_id(1) * TILE_Y;
    FOR_SHARE (i, RimmedPixels) {
        const int x = left + i % RimmedX - 1;
        const int y = top + i / RimmedX - 1;
        const float2 gradient = contains(picture, x, y) ? strongestSobel(picture, x, y) : (float2)0;
        // NaN fails every comparison, so missing data makes no edge, and neither does the pixel beside it.
        magnitudes[i] = isinf(sumOfSizes(gradient)) ? NAN : sumOfSizes(gradient);
        steps[i] = stepAcross(gradient);
    }
    syncGroup();

    const float2 limits = chooseLimits(low, high, levels);
    FOR_SHARE (i, TilePixels) {
        const int rimmed = (i / TILE_X + 1) * RimmedX + i % TILE_X + 1;
        const bool counts = inBox(linked, (int2)(left + i % TILE_X, top + i / TILE_X));
        kinds[i] = counts ? classify(magnitudes + rimmed, steps[rimmed], limits) : NoEdge;
        parents[i] = kinds[i] == WeakEdge ? i + 1 : kinds[i] == StrongEdge ? StrongNode : NoNode;
    }
    syncGroup();

    FOR_SHARE (i, TilePixels) {
        if (kinds[i] == WeakEdge)
            linkWeakPixel(kinds, parents, i);
    }
    syncGroup();

    FOR_SHARE (i, TilePixels) {
        int root = parents[i];
        while (root > StrongNode && parents[root - 1] != root)
            root = parents[root - 1];
        if (root > StrongNode)
            root = (top + (root - 1) / TILE_X) * width + left + (root - 1) % TILE_X + 1;
        if (contains(picture, left + i % TILE_X, top + i / TILE_X))
            labels[(top + i / TILE_X) * width + left + i % TILE_X] = root;
    }
}

// The grid's rows are the seams: first the level ones, then the upright ones.
GROUP_KERNEL void joinBlocks(global int* labels, int width, int height, int levelSeams)
{
    const int along = get_global_id(0);
    const int seam = get_global_id(1);
    const bool level = seam < levelSeams;
    const int length = level ? width : height;
    const int across = level ? (seam + 1) * TILE_Y : (seam - levelSeams + 1) * TILE_X;
    const int alongStride = level ? 1 : width;
    const int acrossStride = level ? width : 1;
    if (along >= length)
        return;

    const int own = READ_ATOMICALLY(labels + across * acrossStride + along * alongStride);
    for (int beside = max(along - 1, 0); own != NoNode && beside <= min(along + 1, length - 1); ++beside) {
        const int other = READ_ATOMICALLY(labels + (across - 1) * acrossStride + beside * alongStride);
        if (other != NoNode)
            uniteGlobally(labels, own, other);
    }
}

PLANE_KERNEL void keepStrongChains(global const int* restrict labels, int width, int height,
                                   global uchar* restrict edges)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int root = labels[y * width + x];
    while (root > StrongNode && labels[root - 1] != root)
        root = labels[root - 1];
    edges[y * width + x] = root == StrongNode ? EdgeValue : 0;
}

// For a picture in tiles: each pixel of the rows and columns between them is a node of a second, shared forest.
GROUP_KERNEL void startCutNodes(global int* parents, uint count)
{
    FOR_EACH_ITEM (i, count)
        parents[i] = i + 1;
}

static inline int cutNodeOf(int2 pixel, int2 picture, int2 step)
{
    if (pixel.y > 0 && pixel.y % step.y == 0)
        return (pixel.y / step.y - 1) * picture.x + pixel.x + 1;
    if (pixel.x > 0 && pixel.x % step.x == 0)
        return (picture.y - 1) / step.y * picture.x + (pixel.x / step.x - 1) * picture.y + pixel.y + 1;
    return NoNode;
}

// Safe while other work-items unite.
static inline int rootOf(global int* parents, int node)
{
    for (int child = NoNode; node > StrongNode && node != child;) {
        child = node;
        node = READ_ATOMICALLY(parents + child - 1);
    }
    return node;
}

// A work-item takes one pixel of the four sides of `linked`. A chain's delegate is the least cut node on it.
GROUP_KERNEL void walkRim(int task, global int* labels, Box area, Box linked, int2 picture, int2 step,
                          global int* delegates, global int* parents)
{
    const int along = get_global_id(0);
    const int side = get_global_id(1);
    const int2 corner = side % 2 ? linked.zw - 1 : linked.xy;
    const int2 pixel = side < 2 ? (int2)(linked.x + along, corner.y) : (int2)(corner.x, linked.y + along);
    const int node = inBox(linked, pixel) ? cutNodeOf(pixel, picture, step) : NoNode;
    const int root = node == NoNode ? NoNode : rootOf(labels, indexIn(area, pixel) + 1);
    if (root == NoNode)
        return;
    if (task == JoinCutNodes)
        uniteGlobally(parents, node, root == StrongNode ? StrongNode : delegates[root - 1]);
    else if (root != StrongNode && task == ClearDelegates)
        atomic_xchg(delegates + root - 1, INT_MAX);
    else if (root != StrongNode && task == ChooseDelegates)
        atomic_min(delegates + root - 1, node);
    else if (task == InheritStrength && rootOf(parents, node) == StrongNode)
        uniteGlobally(labels, root, StrongNode);
}
