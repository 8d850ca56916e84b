// Converts between images and bit masks.

#include "kernels/particles/bit_mask.cl"

// The numbers are those of MaskTest on the host.
enum { Above, AtMost, NotZero };

// NaN passes no test.
__attribute__((always_inline)) static inline uchar packByte(global const SAMPLE* samples, int stride, int count,
                                                            int test, float level)
{
    float values[8];
    if (stride == 1 && count >= 8) {
        vstore8(convert_float8(vload8(0, samples)), 0, values);
    } else {
#pragma unroll
        for (int i = 0; i < 8; ++i)
            values[i] = i < count ? samples[i * stride] : NAN;
    }
    const float8 all = vload8(0, values);
    const int8 passes = test == Above ? all > level : test == AtMost ? all <= level : all < 0 || all > 0;
    const int8 bits = passes & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 folded = bits.lo | bits.hi;
    return folded.x | folded.y | folded.z | folded.w;
}

// The 8-bit values that pass lie above x, and up to y.
static inline short2 passingRange(int test, float level)
{
    const short whole = convert_short_sat_rtn(level);
    if (test == NotZero)
        return (short2)(0, UCHAR_MAX);
    return isnan(level) ? (short2)0 : test == Above ? (short2)(whole, UCHAR_MAX) : (short2)(-1, whole);
}

// Most masks have 8 bits, which need no floats. The product adds the eight bytes up in its top one.
static inline uchar packEightBytes(global const uchar* samples, short2 range)
{
    const short8 all = convert_short8(vload8(0, samples));
    const ulong passes = as_ulong(convert_char8((all > range.x) & (all <= range.y)));
    return (passes & 0x8040201008040201UL) * 0x0101010101010101UL >> 56;
}

// A work-item sets RUN bytes.
KERNEL_2D void packMask(global const SAMPLE* restrict samples, Layout layout, global const int* restrict channel,
                        Slab slab, int test, float level, global uchar* restrict bytes)
{
    const int3 first = (int3)(0, slab.core.top + get_global_id(1), slab.core.front + get_global_id(2));
    const int start = get_global_id(0) * RUN;
    if (start >= slab.words * 4 || get_global_id(1) >= slab.core.height)
        return;
    global const SAMPLE* row = samples + *channel * layout.channelStride + indexOf(slab, first) * layout.pixelStride;
    global uchar* target = bytes + rowOf(slab, first) * slab.words * 4;
    const int stop = min(start + RUN, slab.words * 4);
    const short2 range = passingRange(test, level);
    int i = start;
    for (; sizeof(SAMPLE) == 1 && layout.pixelStride == 1 && i < min(stop, slab.width / 8); ++i)
        target[i] = packEightBytes((global const uchar*)row + 8 * i, range);
    for (; i < stop; ++i)
        target[i] = packByte(row + 8 * i * layout.pixelStride, layout.pixelStride, slab.width - 8 * i, test, level);
}

KERNEL_2D void unpackMask(global const uint* restrict bits, Slab slab, global uchar* restrict mask)
{
    int3 pixel;
    if (findOwnPixel(slab, slab.area, 1, &pixel))
        mask[indexOf(slab, pixel)] = bitAt(bits, slab, pixel) ? UCHAR_MAX : 0;
}
