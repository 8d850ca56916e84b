// Order statistics of the eight pixels a knight's move away, used to tell defects and overlays from image content.
//
// No row or column holds more than two of the eight, so the third lowest and third highest ignore a hot pixel, row or
// column. A step edge through the pixel has four on each side.

typedef struct {
    float min, low, high, max; // `low` is the third lowest, and `high` the third highest
} Neighbours;

// The border is replicated.
static inline int neighbourIndex(int2 pixel, int2 size, int i)
{
    const int2 move = (i & 4 ? (int2)(2, 1) : (int2)(1, 2)) * (int2)(i & 1 ? 1 : -1, i & 2 ? 1 : -1);
    const int2 neighbour = clamp(pixel + move, (int2)0, size - 1);
    return neighbour.y * size.x + neighbour.x;
}

// All four are NaN if any of the values is not finite.
__attribute__((always_inline)) static inline Neighbours orderNeighbours(const float values[8])
{
    // The three lowest in x, and the three highest, negated, in y.
    float2 first = INFINITY;
    float2 second = INFINITY;
    float2 third = INFINITY;
    float zero = 0;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        const float2 value = (float2)(values[i], -values[i]);
        const float2 rest = value > first ? value : first;
        const float2 last = rest > second ? rest : second;
        first = value < first ? value : first;
        second = rest < second ? rest : second;
        third = last < third ? last : third;
        zero += 0 * values[i];
    }
    return (Neighbours){first.x + zero, third.x + zero, zero - third.y, zero - first.y};
}

// Noise rarely gives three equal values. Saturated areas, captions and scale bars do.
static inline bool touchesPlateau(Neighbours neighbours)
{
    return neighbours.min == neighbours.low || neighbours.max == neighbours.high;
}
