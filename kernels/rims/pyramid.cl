// Types common to the kernels that find rims. The pyramid's tiled levels are concatenated in one buffer, and the others
// in a second. The structs mirror engine/ops/rims/rim.h and rim_search.h.

#include "kernels/common/box.cl"
#include "kernels/common/gradient_stats.cl"
#include "kernels/common/group.cl"
#include "kernels/common/list.cl"
#include "kernels/hough/edge_constants.h"
#include "kernels/rims/rim_constants.h"

typedef struct {
    Box stored, core;
    int2 size;
    float2 origin;
    int minRadius[Octaves], maxRadius[Octaves];
    uint start;
} PyramidLevel;

typedef struct {
    float minVotes[Octaves], minPoints[Octaves], minRoughScore[Octaves];
    float minScore;
    float stretch, roundPrior, arcPrior;
    float maxAspect, maxExtent;
} RimModel;

// Mesa crashes if an array in a kernel's argument has a variable index.
static inline float inOctave(const float values[Octaves], int octave)
{
    const float small = values[SmallOctave];
    const float large = values[LargeOctave];
    return octave == SmallOctave ? small : large;
}

typedef struct {
    float x, y, radius, stretch, shear;
} Outline;

typedef struct {
    int x, y, level, octave;
} Centre;

typedef struct {
    Centre centre;
    Outline outline;
    float sign;
} Hypothesis;

// Each blur and downsampling halves the gradient of white noise, measured in the new pixels.
static inline float noiseAtLevel(global const GradientStats* gradientStats, int level)
{
    return gradientStats->noise / (1 << level);
}

static inline float minRimGradient(global const GradientStats* gradientStats, int level)
{
    return max(edgeToNoise * noiseAtLevel(gradientStats, level), rimToContrast * gradientStats->contrast);
}

// Half the difference of the semi-axes.
static inline float elongationOf(Outline outline)
{
    return sqrt(outline.stretch * outline.stretch + outline.shear * outline.shear);
}

// Edge normals are kept in two bytes, and zero means no edge.
CONSTANT normalScale = 127;

static inline bool isEdge(char2 normal)
{
    return (normal.x | normal.y) != 0;
}

static inline char2 normalAt(global const char2* normals, PyramidLevel level, int x, int y)
{
    return inBox(level.stored, (int2)(x, y)) ? normals[level.start + indexIn(level.stored, (int2)(x, y))] : (char2)0;
}

static inline bool isClearOfBorder(PyramidLevel level, int x, int y, int margin)
{
    return x >= margin && y >= margin && x + margin < level.size.x && y + margin < level.size.y;
}
