// What lies past a picture's edge.

// As Border in engine/ops/filter/convolution.h.
enum { Nearest, Reflect, Mirror, Wrap, Zero };

// The place inside 0..size that stands for `i`, or -1 for a zero.
static inline int borderIndex(int i, int size, int border)
{
    if (i >= 0 && i < size)
        return i;
    if (border == Zero)
        return -1;
    if (border == Nearest || size <= 1)
        return clamp(i, 0, size - 1);
    const int period = border == Wrap ? size : border == Reflect ? 2 * size : 2 * size - 2;
    const int phase = (i % period + period) % period;
    return phase < size ? phase : period - phase - (border == Reflect);
}
