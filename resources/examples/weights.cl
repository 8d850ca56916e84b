// Blurs with 15 by 15 weights, which Ocellus reads from the
// .npy file that the setting `weights` names.
//
// All work-items read the same weight at the same time,
// which is what constant memory is made for. But many
// devices cache a global const pointer just as well.
// compare SPACE=global,constant

#ifndef SPACE
#define SPACE constant
#endif

#define REACH 7
#define SIDE (2 * REACH + 1)

kernel void blur(global const float* in, global float* out,
                 int width, int height,
                 SPACE const float* weights)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float sum = 0;
    for (int row = 0; row < SIDE; ++row) {
        global const float* line =
            in +
            clamp(y + REACH - row, 0, height - 1) * width;
        for (int column = 0; column < SIDE; ++column)
            sum += weights[row * SIDE + column] *
                   line[clamp(x + REACH - column, 0,
                              width - 1)];
    }
    out[y * width + x] = sum;
}
