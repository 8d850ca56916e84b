// Sharpens an image: each pixel moves away from the mean
// of its four neighbours.
//
// A kernel runs once for each pixel of each channel.
// Ocellus fills `in`, `out`, `width` and `height` by their
// names. Any other number becomes a setting, and a comment
// like the one below gives it a default and a slider.

static float pixelAt(global const float* in, int width,
                     int height, int x, int y)
{
    return in[clamp(y, 0, height - 1) * width +
              clamp(x, 0, width - 1)];
}

// amount = 2 (0 to 10)
kernel void sharpen(global const float* in,
                    global float* out, int width,
                    int height, float amount)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    const float across =
        pixelAt(in, width, height, x - 1, y) +
        pixelAt(in, width, height, x + 1, y);
    const float down =
        pixelAt(in, width, height, x, y - 1) +
        pixelAt(in, width, height, x, y + 1);
    const float value = in[y * width + x];
    out[y * width + x] =
        value + amount * (value - (across + down) / 4);
}
