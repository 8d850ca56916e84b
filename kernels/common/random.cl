// Random numbers with no state: the same counter and key give the same four, on any device and in any order of work.
// A user's kernel gets this with #include "ocellus/random.cl".
//
// The generator is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3", 2011).
// OpenCL lets log, sqrt, cos and division differ between devices, so the rest is built from products and fma alone.

static inline uint4 philox(uint4 counter, uint2 key)
{
    const uint2 multipliers = (uint2)(0xD2511F53U, 0xCD9E8D57U);
    for (int round = 0; round < 10; ++round) {
        const uint2 high = mul_hi(multipliers, counter.xz);
        const uint2 low = multipliers * counter.xz;
        counter = (uint4)(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
        key += (uint2)(0x9E3779B9U, 0xBB67AE85U);
    }
    return counter;
}

// Four random words for one sample of one frame. Increment `draw` for more.
static inline uint4 randomBits(uint seed, int frame, int x, int y, int channel, uint draw)
{
    return philox((uint4)((uint)x, (uint)y, (uint)channel, draw), (uint2)(seed, (uint)frame));
}

// Uniform in the open interval (0, 1).
static inline float randomUniform(uint bits)
{
    return (float)((bits >> 8) | 1) * 0x1p-24f;
}

// The Taylor series of log, after factoring out a power of two that leaves 0.67 to 1.33.
static inline float portableLog(float positive)
{
    const int exponent = (as_int(positive) - as_int(2.0f / 3)) >> 23;
    const float t = as_float(as_int(positive) - exponent * (1 << 23)) - 1;
    const float inverses[] = {1.0f / 14, 1.0f / 13, 1.0f / 12, 1.0f / 11, 1.0f / 10, 1.0f / 9, 1.0f / 8,
                              1.0f / 7,  1.0f / 6,  1.0f / 5,  1.0f / 4,  1.0f / 3,  1.0f / 2, 1};
    float sum = 0;
    for (int i = 0; i < 14; ++i)
        sum = fma(-t, sum, inverses[i]);
    return fma((float)exponent, M_LN2_F, t * sum);
}

// Newton's method for the inverse square root, starting from half the exponent.
static inline float portableSqrt(float positive)
{
    float inverse = as_float(0x5F400000 - (as_int(positive) >> 1));
    for (int step = 0; step < 4; ++step)
        inverse *= fma(-0.5f * positive * inverse, inverse, 1.5f);
    return positive * inverse;
}

// The Taylor series of sin, for angles within ±π/2.
static inline float portableSin(float angle)
{
    const float ratios[] = {1.0f / (12 * 13), 1.0f / (10 * 11), 1.0f / (8 * 9),
                            1.0f / (6 * 7),   1.0f / (4 * 5),   1.0f / (2 * 3)};
    float sum = 1;
    for (int i = 0; i < 6; ++i)
        sum = fma(-angle * angle * ratios[i], sum, 1);
    return angle * sum;
}

// Standard normal, by the Box-Muller method. The sine is distributed over half a period as it is over a full one.
static inline float randomNormal(uint2 bits)
{
    return portableSqrt(-2 * portableLog(randomUniform(bits.x))) * portableSin(M_PI_F * (randomUniform(bits.y) - 0.5f));
}
