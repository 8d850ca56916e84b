// Median filter for a RADIUS below 32, by radix selection on bit planes. The time grows with the radius, not the area.
//
// A group takes a tile of one channel: 64 pixels wide with its halo, and ROWS high without. It stores each bit of each
// row's samples as one word. A work-item then finds a pixel's median from the top bit down, counting a whole row of the
// window at once. NaN is missing data and is ignored; the result is NaN where most of the window is.

#include "kernels/common/brightness.cl"
#include "kernels/common/group.cl"

enum { Side = 2 * RADIUS + 1, TileWidth = 64, Columns = TileWidth - 2 * RADIUS, TileHeight = ROWS + 2 * RADIUS };

// Floats have one more plane, of the samples that are present.
enum { SampleBits = 8 * sizeof(SAMPLE), Planes = SampleBits + IS_FLOAT };

#if RADIUS < 16
typedef uint WindowRow;
#else
typedef ulong WindowRow;
#endif

// Of 32 pixels from `left`.
static inline uint bitsOf(global const SAMPLE* row, int left, int width, int plane)
{
    uint word = 0;
#pragma unroll
    for (int i = 0; i < 32; ++i) {
        const SAMPLE sample = row[clamp(left + i, 0, width - 1)];
        const uint key = IS_FLOAT ? floatToOrderedUint(sample) : (uint)sample;
        word |= (IS_FLOAT && plane == SampleBits ? !isnan((float)sample) : key >> plane & 1) << i;
    }
    return word;
}

KERNEL_1D void medianByBits(global const SAMPLE* restrict input, global SAMPLE* restrict output, int width, int height)
{
    local ulong planes[TileHeight][Planes];
    // Unlike the group's ID, the global ID includes the offset of a launch that is split.
    const int2 corner = (int2)(get_group_id(0) * Columns, get_global_id(1) * ROWS);
    if (corner.y >= height)
        return;
    input += get_global_id(2) * width * height;
    output += get_global_id(2) * width * height;

    FOR_LOCAL (i, TileHeight * Planes) {
        global const SAMPLE* row = input + clamp(corner.y + i / Planes - RADIUS, 0, height - 1) * width;
        planes[i / Planes][i % Planes] = upsample(bitsOf(row, corner.x - RADIUS + 32, width, i % Planes),
                                                  bitsOf(row, corner.x - RADIUS, width, i % Planes));
    }
    syncGroup();

    FOR_LOCAL (i, ROWS * Columns) {
        const int x = i % Columns;
        const int y = i / Columns;
        if (corner.x + x >= width || corner.y + y >= height)
            continue;
        // The samples whose higher bits are the median's.
        WindowRow candidates[Side];
        int present = 0;
#pragma unroll
        for (int row = 0; row < Side; ++row) {
            candidates[row] = ((1UL << Side) - 1) & (IS_FLOAT ? planes[y + row][Planes - 1] >> x : ~0UL);
            present += popcount(candidates[row]);
        }
        int larger = (present - 1) / 2; // How many candidates sort after the median
        uint key = 0;
#pragma unroll 1
        for (int bit = SampleBits - 1; bit >= 0; --bit) {
            WindowRow ones[Side];
            int count = 0;
#pragma unroll
            for (int row = 0; row < Side; ++row) {
                ones[row] = candidates[row] & (WindowRow)(planes[y + row][bit] >> x);
                count += popcount(ones[row]);
            }
            const bool isSet = count > larger;
            const WindowRow keepsZeros = isSet ? 0 : ~(WindowRow)0;
#pragma unroll
            for (int row = 0; row < Side; ++row)
                candidates[row] = ones[row] ^ (candidates[row] & keepsZeros);
            larger -= isSet ? 0 : count;
            key = 2 * key + isSet;
        }
        output[(corner.y + y) * width + corner.x + x] =
            IS_FLOAT ? (SAMPLE)(2 * present < Side * Side ? NAN : orderedUintToFloat(key)) : (SAMPLE)key;
    }
}
