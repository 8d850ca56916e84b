// The moments of a set of pixels, up to the second order. They are 64-bit integers, so any order of summing gives the
// same result.

enum { N, X, Y, Z, XX, YY, ZZ, XY, XZ, YZ, MomentCount };

// The count, and the sums of x and x², of a run.
static inline ulong3 rowMomentsOf(ulong left, ulong length)
{
    const ulong pairs = length * (length - 1) / 2;
    return (ulong3)(length, length * left + pairs, (length * left + 2 * pairs) * left + pairs * (2 * length - 1) / 3);
}

__attribute__((always_inline)) static inline void addRowMoments(ulong3 row, ulong y, ulong z, ulong* sums)
{
    sums[N] += row.x;
    sums[X] += row.y;
    sums[Y] += row.x * y;
    sums[Z] += row.x * z;
    sums[XX] += row.z;
    sums[YY] += row.x * y * y;
    sums[ZZ] += row.x * z * z;
    sums[XY] += row.y * y;
    sums[XZ] += row.y * z;
    sums[YZ] += row.x * y * z;
}

typedef struct {
    float3 centre;
    float3 variance;   // xx, yy, zz
    float3 covariance; // xy, xz, yz
} Spread;

// The sums are first moved to a pixel near the centre, in integers, so that floats lose no digits.
__attribute__((always_inline)) static inline Spread spreadOf(const ulong* sums)
{
    const float count = sums[N];
    const ulong3 first = (ulong3)(sums[X], sums[Y], sums[Z]);
    const ulong3 origin = convert_ulong3(convert_uint3(convert_float3(first) / count + 0.5F));
    const ulong3 moved = first - origin * sums[N];
    const ulong3 squares = (ulong3)(sums[XX], sums[YY], sums[ZZ]) - origin * (first + moved);
    const ulong3 products = (ulong3)(sums[XY], sums[XZ], sums[YZ]) - origin.xxy * first.yzz - origin.yzz * moved.xxy;
    const float3 mean = convert_float3(as_long3(moved)) / count;
    return (Spread){convert_float3(origin) + mean, convert_float3(squares) / count - mean * mean,
                    convert_float3(as_long3(products)) / count - mean.xxy * mean.yzz};
}

static inline float determinantOf(float3 diagonal, float3 off)
{
    return diagonal.x * (diagonal.y * diagonal.z - off.z * off.z) - off.x * (off.x * diagonal.z - off.y * off.z) +
           off.y * (off.x * off.z - diagonal.y * off.y);
}
