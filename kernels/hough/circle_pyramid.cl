// Types common to the circle detector's kernels. The pyramid's tiled levels are concatenated in one buffer, and the
// others in a second. Pixel (x, y) of level k is at (x, y) × 2^k in the image.

#include "kernels/common/box.cl"
#include "kernels/common/gradient_stats.cl"
#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/hough/circle_constants.h"
#include "kernels/hough/edge_constants.h"

typedef struct {
    Box stored;
    int2 size;                // Of the whole level
    uint start;               // In pixels. The level's first sample is at `start` times the channels.
    int minRadius, maxRadius; // The radii to try, in this level's pixels
} PyramidLevel;

typedef struct {
    int x, y, level;
} Centre;

typedef struct {
    Centre centre;
    float radius;
} Hypothesis;

typedef struct {
    float x, y, radius, score;
} Circle;

// Each blur and downsampling halves the gradient of white noise, measured in the new pixels.
static inline float noiseAtLevel(global const GradientStats* gradientStats, int level)
{
    return gradientStats->noise / (1 << level);
}

static inline float minRimGradient(global const GradientStats* gradientStats, int level)
{
    return max(edgeToNoise * noiseAtLevel(gradientStats, level), rimToContrast * gradientStats->contrast);
}
