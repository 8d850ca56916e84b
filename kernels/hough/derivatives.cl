// Gradients and second derivatives around LANES adjacent pixels, from a 5×5 window. It is branch-free, so it vectorises
// on a CPU and does not diverge on a GPU.

#include "kernels/common/lanes.cl"
#include "kernels/common/sobel.cl"

typedef struct {
    FloatVec x, y;
} Gradients;

typedef struct {
    Gradients own;                  // From the channel with the strongest gradient
    FloatVec left, right, up, down; // The neighbours' gradient magnitudes; infinite past the border

    // From the channel with the strongest curvature:
    IntVec channel;
    Gradients ofChannel;
    FloatVec xx, yy, xy; // Second differences
} Derivatives;

enum { WindowSide = 5, WindowRadius = WindowSide / 2 };

__attribute__((always_inline)) static inline void readWindow(Image image, int channel, int2 pixel,
                                                             FloatVec window[WindowSide][WindowSide])
{
    global const float* plane = image.samples + channel * image.width * image.height;
    const int left = pixel.x - WindowRadius;
#pragma unroll
    for (int down = 0; down < WindowSide; ++down) {
        global const float* row = plane + clamp(pixel.y + down - WindowRadius, 0, image.height - 1) * image.width;
        if (LANES > 1 && left >= 0 && left + LANES + WindowSide - 1 <= image.width) {
#pragma unroll
            for (int across = 0; across < WindowSide; ++across)
                window[down][across] = LOAD_VEC(row + left + across);
            continue;
        }
        float values[LANES + WindowSide - 1];
#pragma unroll WindowSide
        for (int i = 0; i < LANES + WindowSide - 1; ++i)
            values[i] = row[clamp(left + i, 0, image.width - 1)];
#pragma unroll
        for (int across = 0; across < WindowSide; ++across)
            window[down][across] = LOAD_VEC(values + across);
    }
}

// As sobel(), divided by its gain.
__attribute__((always_inline)) static inline Gradients gradientsAt(FloatVec v[WindowSide][WindowSide], int x, int y)
{
    const FloatVec falling = v[y + 1][x + 1] - v[y - 1][x - 1];
    const FloatVec rising = v[y - 1][x + 1] - v[y + 1][x - 1];
    return (Gradients){(falling + rising + 2 * (v[y][x + 1] - v[y][x - 1])) / sobelGain,
                       (falling - rising + 2 * (v[y + 1][x] - v[y - 1][x])) / sobelGain};
}

static inline Gradients choose(IntVec takesFirst, Gradients first, Gradients second)
{
    return (Gradients){takesFirst ? first.x : second.x, takesFirst ? first.y : second.y};
}

static inline FloatVec magnitudeOf(Gradients gradients)
{
    return sqrt(gradients.x * gradients.x + gradients.y * gradients.y);
}

__attribute__((always_inline)) static inline Derivatives curvaturesOf(FloatVec v[WindowSide][WindowSide], int channel)
{
    Derivatives own = {.channel = (IntVec)channel, .ofChannel = gradientsAt(v, 2, 2)};
#pragma unroll
    for (int i = 1; i <= 3; ++i) {
        const float weight = i == 2 ? 0.5F : 0.25F;
        own.xx += weight * ((v[i][1] - v[i][2]) + (v[i][3] - v[i][2]));
        own.yy += weight * ((v[1][i] - v[2][i]) + (v[3][i] - v[2][i]));
    }
    own.xy = 0.25F * ((v[1][1] - v[1][3]) + (v[3][3] - v[3][1]));
    return own;
}

__attribute__((always_inline)) static inline void computeDerivatives(Image image, int2 pixel, Derivatives* around)
{
    FloatVec v[WindowSide][WindowSide];
    readWindow(image, 0, pixel, v);
    Derivatives all = curvaturesOf(v, 0);
    Gradients strongest[] = {all.ofChannel, gradientsAt(v, 1, 2), gradientsAt(v, 3, 2), gradientsAt(v, 2, 1),
                             gradientsAt(v, 2, 3)};
    for (int channel = 1; channel < image.channels; ++channel) {
        readWindow(image, channel, pixel, v);
        const Derivatives rival = curvaturesOf(v, channel);
        const Gradients rivals[] = {rival.ofChannel, gradientsAt(v, 1, 2), gradientsAt(v, 3, 2), gradientsAt(v, 2, 1),
                                    gradientsAt(v, 2, 3)};
#pragma unroll
        for (int i = 0; i < 5; ++i)
            strongest[i] = choose(fabs(rivals[i].x) + fabs(rivals[i].y) > fabs(strongest[i].x) + fabs(strongest[i].y),
                                  rivals[i], strongest[i]);
        const IntVec curvesMore = fabs(rival.xx + rival.yy) > fabs(all.xx + all.yy);
        all.channel = curvesMore ? rival.channel : all.channel;
        all.ofChannel = choose(curvesMore, rival.ofChannel, all.ofChannel);
        all.xx = curvesMore ? rival.xx : all.xx;
        all.yy = curvesMore ? rival.yy : all.yy;
        all.xy = curvesMore ? rival.xy : all.xy;
    }
    const FloatVec x = (float)pixel.x + laneIndices();
    const FloatVec y = (float)pixel.y; // A scalar would make branches, on which PoCL 6.0's compiler crashes.
    all.own = strongest[0];
    all.left = x > 0 ? magnitudeOf(strongest[1]) : (FloatVec)INFINITY;
    all.right = x < (float)(image.width - 1) ? magnitudeOf(strongest[2]) : (FloatVec)INFINITY;
    all.up = y > 0 ? magnitudeOf(strongest[3]) : (FloatVec)INFINITY;
    all.down = y < (float)(image.height - 1) ? magnitudeOf(strongest[4]) : (FloatVec)INFINITY;
    *around = all;
}
