// Border modes: how an image is extended past its edge.

// Mirrors Border in engine/ops/filter/convolution.h.
enum { Nearest, Reflect, Mirror, Wrap, Zero };

// Maps `i` into 0..size, or returns -1 for zero padding.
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
