// FFTs of LINES lines at once, in place in local memory (Cooley and Tukey, 1965). A work-item takes eight points of
// LANES lines at a time. The frequencies are left in digit-reversed order, which the inverse undoes.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"
#include "kernels/filter/fourier_constants.h"

enum { Butterflies = BlockSide / Radix };

// On a GPU, padding after every eight points avoids bank conflicts in the last pass.
#define PADDED(point) (GROUP == 1 ? (point) : (point) + (point) / Radix)

typedef struct {
    float real[PADDED(BlockSide) * LINES];
    float imag[PADDED(BlockSide) * LINES];
} Panel;

static inline uint panelIndex(uint point, uint line)
{
    return PADDED(point) * LINES + line;
}

typedef struct {
    FloatVec real, imag;
} Complex;

static inline Complex plus(Complex a, Complex b)
{
    return (Complex){a.real + b.real, a.imag + b.imag};
}

static inline Complex minus(Complex a, Complex b)
{
    return (Complex){a.real - b.real, a.imag - b.imag};
}

static inline Complex times(Complex a, Complex b)
{
    return (Complex){a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

static inline Complex rotate90(Complex a)
{
    return (Complex){a.imag, -a.real};
}

static inline Complex rotate45(Complex a)
{
    return (Complex){M_SQRT1_2_F * (a.real + a.imag), M_SQRT1_2_F * (a.imag - a.real)};
}

// Writes every second element of `to`.
__attribute__((always_inline)) static inline void fft4(Complex a, Complex b, Complex c, Complex d, Complex* to)
{
    const Complex rotated = rotate90(minus(b, d));
    to[0] = plus(plus(a, c), plus(b, d));
    to[2] = plus(minus(a, c), rotated);
    to[4] = minus(plus(a, c), plus(b, d));
    to[6] = minus(minus(a, c), rotated);
}

__attribute__((always_inline)) static inline void fft8(Complex* x)
{
    const Complex odd[] = {minus(x[0], x[4]), rotate45(minus(x[1], x[5])), rotate90(minus(x[2], x[6])),
                           rotate90(rotate45(minus(x[3], x[7])))};
    fft4(plus(x[0], x[4]), plus(x[1], x[5]), plus(x[2], x[6]), plus(x[3], x[7]), x);
    fft4(odd[0], odd[1], odd[2], odd[3], x + 1);
}

__attribute__((always_inline)) static inline void twiddle(Complex* x, global const float2* roots, uint step)
{
#pragma unroll
    for (uint k = 1; k < Radix; ++k)
        x[k] = times(x[k], (Complex){(FloatVec)roots[k * step].x, (FloatVec)roots[k * step].y});
}

// Swapping the real and imaginary parts turns the transform into its inverse.
__attribute__((always_inline)) static inline void pass(local Panel* panel, global const float2* roots, uint stride,
                                                       bool isInverse)
{
    local float* real = isInverse ? panel->imag : panel->real;
    local float* imag = isInverse ? panel->real : panel->imag;
    FOR_LOCAL (i, Butterflies * LINES / LANES) {
        const uint line = (uint)i * LANES % LINES;
        const uint butterfly = (uint)i * LANES / LINES;
        const uint first = panelIndex(butterfly / stride * stride * Radix + butterfly % stride, line);
        const uint apart = panelIndex(stride, 0);
        Complex x[Radix];
#pragma unroll
        for (uint k = 0; k < Radix; ++k)
            x[k] = (Complex){LOAD_VEC(real + first + k * apart), LOAD_VEC(imag + first + k * apart)};
        if (stride > 1 && isInverse)
            twiddle(x, roots, butterfly % stride * (Butterflies / stride));
        fft8(x);
        if (stride > 1 && !isInverse)
            twiddle(x, roots, butterfly % stride * (Butterflies / stride));
#pragma unroll
        for (uint k = 0; k < Radix; ++k) {
            STORE_VEC(x[k].real, real + first + k * apart);
            STORE_VEC(x[k].imag, imag + first + k * apart);
        }
    }
    syncGroup();
}

// `roots` are the roots of unity, clockwise.
__attribute__((always_inline)) static inline void transform(local Panel* panel, global const float2* roots)
{
    syncGroup();
    pass(panel, roots, Butterflies, false);
    pass(panel, roots, Radix, false);
    pass(panel, roots, 1, false);
}

// Not normalised: the values come out BlockSide times too large.
__attribute__((always_inline)) static inline void inverseTransform(local Panel* panel, global const float2* roots)
{
    syncGroup();
    pass(panel, roots, 1, true);
    pass(panel, roots, Radix, true);
    pass(panel, roots, Butterflies, true);
}
