// Median filter for a RADIUS of 1 or 2, by a sorting network. A work-item takes LANES by ROWS pixels of one channel.
//
// Each row of the window is sorted once, and serves all the windows that hold it. After the columns are sorted too, the
// two corners cannot hold the median, and only a band between them is searched.

#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"
#include "kernels/common/sample_lanes.cl"

enum { Side = 2 * RADIUS + 1, Area = Side * Side };

#if IS_FLOAT
// Integers that sort like the floats, so that the signs of zeros are kept.
typedef IntVec Keys;

static inline IntVec flipNegative(IntVec bits)
{
    return bits ^ (bits >> 31 & INT_MAX);
}

#define KEYS_OF(samples) flipNegative(AS_INT_VEC(samples))
#define SAMPLES_OF(keys) AS_FLOAT_VEC(flipNegative(keys))
#else
typedef SampleVec Keys;
#define KEYS_OF(samples) (samples)
#define SAMPLES_OF(keys) (keys)
#endif

#define ORDER(a, b)                                                                                                    \
    do {                                                                                                               \
        const Keys lower = min(a, b);                                                                                  \
        (b) = max(a, b);                                                                                               \
        (a) = lower;                                                                                                   \
    } while (0)

__attribute__((always_inline)) static inline void sortSide(Keys* keys)
{
#pragma unroll
    for (int round = 0; round < Side; ++round) {
#pragma unroll
        for (int i = 0; i < RADIUS; ++i)
            ORDER(keys[2 * i + round % 2], keys[2 * i + round % 2 + 1]);
    }
}

// The min and the max of more than half of the keys cannot be their median, so each round drops those two and takes in
// one more key.
__attribute__((always_inline)) static inline Keys medianOfBand(Keys* band)
{
    enum { Band = RADIUS == 1 ? 3 : 13, Held = Band / 2 + 2 };
#pragma unroll
    for (int first = 0; first < Held - 2; ++first) {
        const int last = Held - 1;
#pragma unroll
        for (int i = 0; i < Held / 2; ++i) {
            if (first + i < last - i)
                ORDER(band[first + i], band[last - i]);
        }
#pragma unroll
        for (int i = 1; i < Held; ++i) {
            if (2 * i <= last - first) {
                ORDER(band[first], band[first + i]);
                ORDER(band[last - i], band[last]);
            }
        }
        if (Held + first < Band)
            band[last] = band[Held + first];
    }
    return band[Held - 2];
}

__attribute__((always_inline)) static inline Keys medianOfSortedRows(const Keys rows[][Side])
{
    Keys band[Area];
    int count = 0;
#pragma unroll
    for (int x = 0; x < Side; ++x) {
        Keys column[Side];
#pragma unroll
        for (int y = 0; y < Side; ++y)
            column[y] = rows[y][x];
        sortSide(column);
#pragma unroll
        for (int y = 0; y < Side; ++y) {
            if (max((x + 1) * (y + 1), (Side - x) * (Side - y)) <= Area / 2 + 1)
                band[count++] = column[y];
        }
    }
    return medianOfBand(band);
}

// NaN is missing data and is ignored. The result is NaN where most of the window is.
static float medianBesideMissing(global const SAMPLE* plane, int2 size, int2 pixel)
{
    float sorted[Area];
    int present = 0;
    for (int i = 0; i < Area; ++i) {
        const int2 at = clamp(pixel + (int2)(i % Side, i / Side) - RADIUS, (int2)0, size - 1);
        const float value = plane[at.y * size.x + at.x];
        if (isnan(value))
            continue;
        int slot = present++;
        for (; slot > 0 && floatToOrderedUint(sorted[slot - 1]) > floatToOrderedUint(value); --slot)
            sorted[slot] = sorted[slot - 1];
        sorted[slot] = value;
    }
    return 2 * present < Area ? NAN : sorted[present / 2];
}

KERNEL_2D void medianByNetwork(global const SAMPLE* restrict input, global SAMPLE* restrict output, int width,
                               int height)
{
    const int left = get_global_id(0) * LANES;
    const int top = get_global_id(1) * ROWS;
    if (left >= width || top >= height)
        return;
    input += get_global_id(2) * width * height;
    output += get_global_id(2) * width * height;

    Keys rows[ROWS + 2 * RADIUS][Side];
    IntVec missing = 0;
#pragma unroll
    for (int y = 0; y < ROWS + 2 * RADIUS; ++y) {
        global const SAMPLE* row = input + clamp(top + y - RADIUS, 0, height - 1) * width;
#pragma unroll
        for (int x = 0; x < Side; ++x) {
            const SampleVec samples = loadClamped(row, left + x - RADIUS, width);
            missing |= isnan(TO_FLOAT_VEC(samples));
            rows[y][x] = KEYS_OF(samples);
        }
        sortSide(rows[y]);
    }
#pragma unroll
    for (int y = 0; y < ROWS; ++y) {
        if (top + y < height)
            storeClipped(SAMPLES_OF(medianOfSortedRows(rows + y)), output + (top + y) * width, left, width);
    }

    if (!IS_FLOAT || !ANY_LANE(missing))
        return;
    for (int y = top; y < min(top + ROWS, height); ++y) {
        for (int x = left; x < min(left + LANES, width); ++x)
            output[y * width + x] = medianBesideMissing(input, (int2)(width, height), (int2)(x, y));
    }
}
