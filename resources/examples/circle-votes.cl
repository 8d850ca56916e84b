// Votes for circles of one radius. Each pixel is a
// candidate centre: it walks round its rim, and adds up how
// much brighter the image is just inside than just
// outside. Bright discs of that radius become peaks.
//
// The image is an image2d_t, so the device interpolates,
// and clamps at the border.
//
// Does unrolling the walk help? NEVER forbids it, FULLY
// asks for it, and AS_IT_LIKES leaves it to the compiler.
// compare UNROLL=NEVER,AS_IT_LIKES,FULLY

#define NEVER 0
#define AS_IT_LIKES 1
#define FULLY 2

#ifndef UNROLL
#define UNROLL AS_IT_LIKES
#endif

#ifndef STEPS
#define STEPS 16
#endif

constant sampler_t smoothly = CLK_NORMALIZED_COORDS_FALSE |
                              CLK_ADDRESS_CLAMP_TO_EDGE |
                              CLK_FILTER_LINEAR;

// radius = 24 (4 to 100)
kernel void voteForCircles(read_only image2d_t in,
                           global float* out, int width,
                           int height, float radius)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    // In an image, a pixel's centre is at a half.
    const float2 centre = (float2)(x, y) + 0.5f;
    float votes = 0;
#if UNROLL == NEVER
#pragma unroll 1
#elif UNROLL == FULLY
#pragma unroll
#endif
    for (int step = 0; step < STEPS; ++step) {
        // Once the loop is unrolled, each angle is a
        // constant, and the compiler can work these out
        // beforehand.
        const float angle = 2 * M_PI_F * step / STEPS;
        const float2 outwards =
            (float2)(cos(angle), sin(angle));
        votes +=
            read_imagef(in, smoothly,
                        centre + (radius - 1.5f) * outwards)
                .x -
            read_imagef(in, smoothly,
                        centre + (radius + 1.5f) * outwards)
                .x;
    }
    out[y * width + x] = votes / STEPS;
}
