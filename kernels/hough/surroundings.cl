// The slopes and curvatures about LANES pixels side by side, from one window of 5×5. It takes no branch, so a CPU does
// it in vectors, and a GPU's work-items keep together.

#include "kernels/common/lanes.cl"
#include "kernels/common/sobel.cl"

typedef struct {
    Lanes x, y;
} Gradients;

typedef struct {
    Gradients own;               // Of the channel that changes most, as slopes
    Lanes left, right, up, down; // The neighbours' slopes, which are infinite past the border

    // Of the channel that curves most:
    Wholes channel;
    Gradients ofChannel;
    Lanes xx, yy, xy; // Second differences
} Surroundings;

enum { WindowSide = 5, WindowReach = WindowSide / 2 };

__attribute__((always_inline)) static inline void readWindow(Picture picture, int channel, int2 pixel,
                                                             Lanes window[WindowSide][WindowSide])
{
    global const float* plane = picture.samples + channel * picture.width * picture.height;
    const int left = pixel.x - WindowReach;
#pragma unroll
    for (int down = 0; down < WindowSide; ++down) {
        global const float* row = plane + clamp(pixel.y + down - WindowReach, 0, picture.height - 1) * picture.width;
        if (LANES > 1 && left >= 0 && left + LANES + WindowSide - 1 <= picture.width) {
#pragma unroll
            for (int across = 0; across < WindowSide; ++across)
                window[down][across] = LOAD_LANES(row + left + across);
            continue;
        }
        float values[LANES + WindowSide - 1];
#pragma unroll WindowSide
        for (int i = 0; i < LANES + WindowSide - 1; ++i)
            values[i] = row[clamp(left + i, 0, picture.width - 1)];
#pragma unroll
        for (int across = 0; across < WindowSide; ++across)
            window[down][across] = LOAD_LANES(values + across);
    }
}

// As sobel(), divided by its gain.
__attribute__((always_inline)) static inline Gradients gradientsAt(Lanes v[WindowSide][WindowSide], int x, int y)
{
    const Lanes falling = v[y + 1][x + 1] - v[y - 1][x - 1];
    const Lanes rising = v[y - 1][x + 1] - v[y + 1][x - 1];
    return (Gradients){(falling + rising + 2 * (v[y][x + 1] - v[y][x - 1])) / sobelGain,
                       (falling - rising + 2 * (v[y + 1][x] - v[y - 1][x])) / sobelGain};
}

static inline Gradients choose(Wholes takesFirst, Gradients first, Gradients second)
{
    return (Gradients){takesFirst ? first.x : second.x, takesFirst ? first.y : second.y};
}

static inline Lanes sizesOf(Gradients gradients)
{
    return sqrt(gradients.x * gradients.x + gradients.y * gradients.y);
}

__attribute__((always_inline)) static inline Surroundings curvaturesOf(Lanes v[WindowSide][WindowSide], int channel)
{
    Surroundings own = {.channel = (Wholes)channel, .ofChannel = gradientsAt(v, 2, 2)};
#pragma unroll
    for (int i = 1; i <= 3; ++i) {
        const float weight = i == 2 ? 0.5F : 0.25F;
        own.xx += weight * ((v[i][1] - v[i][2]) + (v[i][3] - v[i][2]));
        own.yy += weight * ((v[1][i] - v[2][i]) + (v[3][i] - v[2][i]));
    }
    own.xy = 0.25F * ((v[1][1] - v[1][3]) + (v[3][3] - v[3][1]));
    return own;
}

__attribute__((always_inline)) static inline void lookAround(Picture picture, int2 pixel, Surroundings* around)
{
    Lanes v[WindowSide][WindowSide];
    readWindow(picture, 0, pixel, v);
    Surroundings all = curvaturesOf(v, 0);
    Gradients strongest[] = {all.ofChannel, gradientsAt(v, 1, 2), gradientsAt(v, 3, 2), gradientsAt(v, 2, 1),
                             gradientsAt(v, 2, 3)};
    for (int channel = 1; channel < picture.channels; ++channel) {
        readWindow(picture, channel, pixel, v);
        const Surroundings rival = curvaturesOf(v, channel);
        const Gradients rivals[] = {rival.ofChannel, gradientsAt(v, 1, 2), gradientsAt(v, 3, 2), gradientsAt(v, 2, 1),
                                    gradientsAt(v, 2, 3)};
#pragma unroll
        for (int i = 0; i < 5; ++i)
            strongest[i] = choose(fabs(rivals[i].x) + fabs(rivals[i].y) > fabs(strongest[i].x) + fabs(strongest[i].y),
                                  rivals[i], strongest[i]);
        const Wholes curvesMore = fabs(rival.xx + rival.yy) > fabs(all.xx + all.yy);
        all.channel = curvesMore ? rival.channel : all.channel;
        all.ofChannel = choose(curvesMore, rival.ofChannel, all.ofChannel);
        all.xx = curvesMore ? rival.xx : all.xx;
        all.yy = curvesMore ? rival.yy : all.yy;
        all.xy = curvesMore ? rival.xy : all.xy;
    }
    const Lanes x = (float)pixel.x + laneNumbers();
    all.own = strongest[0];
    all.left = x > 0 ? sizesOf(strongest[1]) : (Lanes)INFINITY;
    all.right = x < (float)(picture.width - 1) ? sizesOf(strongest[2]) : (Lanes)INFINITY;
    all.up = pixel.y > 0 ? sizesOf(strongest[3]) : (Lanes)INFINITY;
    all.down = pixel.y < picture.height - 1 ? sizesOf(strongest[4]) : (Lanes)INFINITY;
    *around = all;
}
