// FFTs of LINES lines at once, in place in local memory (Cooley and Tukey, 1965). A work-item takes one butterfly of
// LANES lines at a time. The frequencies are left in digit-reversed order, which the inverse undoes.
//
// A line has LENGTH points, the product of RADIX_0, RADIX_1, RADIX_2 and 8. A radix is 1, 2, 3, 4, 5, 7 or 8.

#include "kernels/common/group.cl"
#include "kernels/common/lanes.cl"

enum { MaxRadix = 8 };
#define LENGTH (RADIX_0 * RADIX_1 * RADIX_2 * MaxRadix)

// On a GPU, padding after every eight points avoids bank conflicts in the last pass.
#define PADDED(point) (GROUP == 1 ? (point) : (point) + (point) / MaxRadix)

typedef struct {
    float real[PADDED(LENGTH) * LINES];
    float imag[PADDED(LENGTH) * LINES];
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

// Points j and radix - j share their products.
__attribute__((always_inline)) static inline void oddDft(Complex* x, uint radix, global const float2* roots)
{
    Complex sums[MaxRadix / 2], differences[MaxRadix / 2];
    const Complex first = x[0];
#pragma unroll
    for (uint j = 1; j < MaxRadix / 2; ++j) {
        if (2 * j < radix) {
            sums[j] = plus(x[j], x[radix - j]);
            differences[j] = minus(x[j], x[radix - j]);
            x[0] = plus(x[0], sums[j]);
        }
    }
#pragma unroll
    for (uint k = 1; k < MaxRadix / 2; ++k) {
        if (2 * k > radix)
            continue;
        Complex even = first;
        Complex odd = {0, 0};
#pragma unroll
        for (uint j = 1; j < MaxRadix / 2; ++j) {
            if (2 * j > radix)
                continue;
            const float2 root = roots[j * k % radix * (LENGTH / radix)];
            even = plus(even, (Complex){root.x * sums[j].real, root.x * sums[j].imag});
            odd = plus(odd, (Complex){root.y * differences[j].real, root.y * differences[j].imag});
        }
        x[k] = minus(even, rotate90(odd));
        x[radix - k] = plus(even, rotate90(odd));
    }
}

__attribute__((always_inline)) static inline void butterflyOf(Complex* x, uint radix, global const float2* roots)
{
    if (radix == 8) {
        fft8(x);
    } else if (radix == 4) {
        fft4(x[0], x[1], x[2], x[3], x);
        x[1] = x[2];
        x[2] = x[4];
        x[3] = x[6];
    } else if (radix == 2) {
        const Complex sum = plus(x[0], x[1]);
        x[1] = minus(x[0], x[1]);
        x[0] = sum;
    } else {
        oddDft(x, radix, roots);
    }
}

#define FOR_EACH_POINT(k, radix) _Pragma("unroll") for (uint k = 0; k < MaxRadix; ++k) if (k < (radix))

__attribute__((always_inline)) static inline void twiddle(Complex* x, uint radix, global const float2* roots, uint step)
{
    FOR_EACH_POINT (k, radix)
        x[k] = k == 0 ? x[k] : times(x[k], (Complex){(FloatVec)roots[k * step].x, (FloatVec)roots[k * step].y});
}

// Swapping the real and imaginary parts turns the transform into its inverse.
__attribute__((always_inline)) static inline void pass(local Panel* panel, global const float2* roots, uint radix,
                                                       uint stride, bool isInverse)
{
    if (radix == 1)
        return;
    local float* real = isInverse ? panel->imag : panel->real;
    local float* imag = isInverse ? panel->real : panel->imag;
    FOR_LOCAL (i, (int)(LENGTH / radix * LINES / LANES)) {
        const uint line = (uint)i * LANES % LINES;
        const uint butterfly = (uint)i * LANES / LINES;
        const uint first = panelIndex(butterfly / stride * stride * radix + butterfly % stride, line);
        const uint apart = panelIndex(stride, 0);
        const uint step = butterfly % stride * (LENGTH / radix / stride);
        Complex x[MaxRadix];
        FOR_EACH_POINT (k, radix)
            x[k] = (Complex){LOAD_VEC(real + first + k * apart), LOAD_VEC(imag + first + k * apart)};
        if (stride > 1 && isInverse)
            twiddle(x, radix, roots, step);
        butterflyOf(x, radix, roots);
        if (stride > 1 && !isInverse)
            twiddle(x, radix, roots, step);
        FOR_EACH_POINT (k, radix) {
            STORE_VEC(x[k].real, real + first + k * apart);
            STORE_VEC(x[k].imag, imag + first + k * apart);
        }
    }
    syncGroup();
}

// `roots` are the LENGTH roots of unity, clockwise.
__attribute__((always_inline)) static inline void transform(local Panel* panel, global const float2* roots)
{
    syncGroup();
    pass(panel, roots, RADIX_0, RADIX_1 * RADIX_2 * MaxRadix, false);
    pass(panel, roots, RADIX_1, RADIX_2 * MaxRadix, false);
    pass(panel, roots, RADIX_2, MaxRadix, false);
    pass(panel, roots, MaxRadix, 1, false);
}

// Not normalised: the values come out LENGTH times too large.
__attribute__((always_inline)) static inline void inverseTransform(local Panel* panel, global const float2* roots)
{
    syncGroup();
    pass(panel, roots, MaxRadix, 1, true);
    pass(panel, roots, RADIX_2, MaxRadix, true);
    pass(panel, roots, RADIX_1, RADIX_2 * MaxRadix, true);
    pass(panel, roots, RADIX_0, RADIX_1 * RADIX_2 * MaxRadix, true);
}
