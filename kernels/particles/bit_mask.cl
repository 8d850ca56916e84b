// A mask of the full image, with a bit for each pixel. It is small enough for all tiles to share. Each row starts a new
// word, and the bits past its end are zero.

#include "kernels/particles/particle_constants.h"
#include "kernels/particles/slab.cl"

static inline int wordOf(Slab slab, int3 pixel)
{
    return rowOf(slab, pixel) * slab.words + (pixel.x >> 5);
}

// The pixel must be in the image.
static inline bool bitAt(global const uint* bits, Slab slab, int3 pixel)
{
    return bits[wordOf(slab, pixel)] >> (pixel.x & 31) & 1;
}

// The bits of a row's word that are pixels.
static inline uint validBitsOf(Slab slab, int column)
{
    return column + 1 < slab.words ? ~0U : ~0U >> (-slab.width & 31);
}

static inline int lowestBitOf(uint word)
{
    return 31 - clz(word & -word);
}
