// Frosted glass: each pixel is the mean of a few that are
// picked at random round it.
//
// A work-item needs several random numbers, and has no
// state to keep between them. So it numbers its draws, and
// each number gives four fresh words. The result is the
// same on every device, in whatever order the work is done.

#include "ocellus/random.cl"

// scatter = 4 (0 to 20)
// picks = 3 (1 to 32)
// seed = 1 (0 to 100)
kernel void frost(global const float* in, global float* out,
                  int width, int height, int ocellus_frame,
                  float scatter, int picks, uint seed)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float sum = 0;
    for (int draw = 0; draw < picks; ++draw) {
        // All channels pick the same pixels, or colours
        // would come apart. `ocellus_channel` would tell
        // them apart.
        const uint4 bits =
            randomBits(seed, ocellus_frame, x, y, 0, draw);
        const float2 way = (float2)(randomNormal(bits.xy),
                                    randomNormal(bits.zw));
        const int2 offset = convert_int2_rte(scatter * way);
        sum +=
            in[clamp(y + offset.y, 0, height - 1) * width +
               clamp(x + offset.x, 0, width - 1)];
    }
    out[y * width + x] = sum / picks;
}
