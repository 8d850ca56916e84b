// Applies a formula, a strip of samples per work-item. The host generates `evaluate` from the parsed formula, and
// appends it.

#include "kernels/common/box.cl"
#include "kernels/common/strips.cl"

#pragma OPENCL FP_CONTRACT OFF

float evaluate(const float* known, constant float* numbers);

// OpenCL allows 30 / 10 to come out just under 3, which floor() would make 2. One Newton step corrects that.
static inline float quotient(float a, float b)
{
    const float rough = a / b;
    const float refined = rough + fma(-rough, b, a) / b;
    return isfinite(refined) ? refined : rough;
}

static inline float squareRoot(float a)
{
    const float rough = sqrt(a);
    const float refined = rough + fma(-rough, rough, a) / (2 * rough);
    return isfinite(refined) ? refined : rough;
}

// With the sign of b, as in Python.
static inline float floorMod(float a, float b)
{
    const float rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

KERNEL_2D void applyFormula(global const SAMPLE* restrict input, global float* restrict output, Box area,
                            int2 imageSize, int frame, constant float* numbers)
{
    const int2 size = extentOf(area);
    if (!isInStrip(size, 0))
        return;
    const int channel = get_global_id(2);
    float values[ROWS];
    FOR_STRIP (i)
        values[i] = input[channel * size.x * size.y + stripIndex(size, size.x, i)];
    FOR_STRIP (i) {
        const int2 pixel = area.xy + stripPixel(i);
        const float known[] = {values[i], pixel.x, pixel.y, channel, frame, imageSize.x, imageSize.y};
        values[i] = evaluate(known, numbers);
    }
    STORE_STRIP(output + channel * size.x * size.y, size, 1, i, values[i]);
}
