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
#include "kernels/common/sobel.cl"
#include "kernels/edges/canny_constants.h"

enum { StrongNode = 0, NoNode = -1 };
enum { NoEdge, WeakEdge, StrongEdge };
enum { TilePixels = TILE_X * TILE_Y, PaddedWidth = TILE_X + 2, PaddedPixels = PaddedWidth * (TILE_Y + 2) };

#if TILE_X > 252
#error "A step to the next row must fit a byte"
#endif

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
DEFINE_UNITE(uniteGlobally, global, READ_ATOMICALLY, atomic_min)
DEFINE_UNITE(uniteLocally, local, READ_ATOMICALLY, atomic_min)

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

// The offset, within the padded block, of the neighbour across the edge.
static inline uchar stepAcross(float2 gradient)
{
    const float2 size = fabs(gradient);
    if (size.y < tangentOfSector * size.x)
        return 1;
    if (size.y - 2 * size.x > tangentOfSector * size.x)
        return PaddedWidth;
    return (gradient.x < 0) != (gradient.y < 0) ? PaddedWidth - 1 : PaddedWidth + 1;
}

static inline uchar classify(local const float* magnitude, int step, float2 thresholds)
{
    const bool straight = step == 1 || step == PaddedWidth;
    const bool peaks =
        *magnitude > magnitude[-step] && (*magnitude > magnitude[step] || (straight && *magnitude == magnitude[step]));
    if (!peaks || *magnitude <= thresholds.x)
        return NoEdge;
    return *magnitude > thresholds.y ? StrongEdge : WeakEdge;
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

KERNEL_1D void thinAndLink(global const SAMPLE* restrict input, int width, int height, int channels, Box linked,
                           float low, float high, global const GradientStats* levels, global float2* chosen,
                           global int* restrict labels)
{
    local float magnitudes[PaddedPixels];
    local uchar steps[PaddedPixels];
    local uchar kinds[TilePixels];
    local int parents[TilePixels];

    const Image image = {input, width, height, channels};
    const int left = get_group_id(0) * TILE_X;
    const int top = get_group_id(1) * TILE_Y;
    FOR_LOCAL (i, PaddedPixels) {
        const int x = left + i % PaddedWidth - 1;
        const int y = top + i / PaddedWidth - 1;
        const float2 gradient = contains(image, x, y) ? strongestSobel(image, x, y) : (float2)0;
        // NaN fails every comparison, so missing data makes no edge, and neither does the pixel beside it.
        magnitudes[i] = isinf(l1Norm(gradient)) ? NAN : l1Norm(gradient);
        steps[i] = stepAcross(gradient);
    }
    syncGroup();

    const float2 thresholds = chooseThresholds(low, high, levels);
    if (high < 0 && get_global_id(0) == 0 && get_global_id(1) == 0)
        *chosen = thresholds;
    FOR_LOCAL (i, TilePixels) {
        const int padded = (i / TILE_X + 1) * PaddedWidth + i % TILE_X + 1;
        const bool counts = inBox(linked, (int2)(left + i % TILE_X, top + i / TILE_X));
        kinds[i] = counts ? classify(magnitudes + padded, steps[padded], thresholds) : NoEdge;
        parents[i] = kinds[i] == WeakEdge ? i + 1 : kinds[i] == StrongEdge ? StrongNode : NoNode;
    }
    syncGroup();

    FOR_LOCAL (i, TilePixels) {
        if (kinds[i] == WeakEdge)
            linkWeakPixel(kinds, parents, i);
    }
    syncGroup();

    FOR_LOCAL (i, TilePixels) {
        int root = parents[i];
        while (root > StrongNode && parents[root - 1] != root)
            root = parents[root - 1];
        if (root > StrongNode)
            root = (top + (root - 1) / TILE_X) * width + left + (root - 1) % TILE_X + 1;
        if (contains(image, left + i % TILE_X, top + i / TILE_X))
            labels[(top + i / TILE_X) * width + left + i % TILE_X] = root;
    }
}

// Each row of the launch is one seam: first the horizontal ones, then the vertical ones.
KERNEL_1D void joinBlocks(global int* labels, int width, int height, int horizontalSeams)
{
    const int along = get_global_id(0);
    const int seam = get_global_id(1);
    const bool isHorizontal = seam < horizontalSeams;
    const int length = isHorizontal ? width : height;
    const int across = isHorizontal ? (seam + 1) * TILE_Y : (seam - horizontalSeams + 1) * TILE_X;
    const int alongStride = isHorizontal ? 1 : width;
    const int acrossStride = isHorizontal ? width : 1;
    if (along >= length)
        return;

    const int own = READ_ATOMICALLY(labels + across * acrossStride + along * alongStride);
    for (int beside = max(along - 1, 0); own != NoNode && beside <= min(along + 1, length - 1); ++beside) {
        const int other = READ_ATOMICALLY(labels + (across - 1) * acrossStride + beside * alongStride);
        if (other != NoNode)
            uniteGlobally(labels, own, other);
    }
}

KERNEL_2D void keepStrongChains(global const int* restrict labels, int width, int height, global uchar* restrict edges)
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
