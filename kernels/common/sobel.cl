// The 3×3 Sobel operator on a picture of SAMPLE, with the border's pixels repeated outwards.

typedef struct {
    global const SAMPLE* samples;
    int width, height, channels;
} Picture;

// Sobel's sums are this many times the slope.
RULE sobelGain = 8;

static inline bool contains(Picture picture, int x, int y)
{
    return x >= 0 && y >= 0 && x < picture.width && y < picture.height;
}

static inline float2 sobel(Picture picture, int channel, int x, int y)
{
    global const SAMPLE* plane = picture.samples + channel * picture.width * picture.height;
    global const SAMPLE* above = plane + max(y - 1, 0) * picture.width;
    global const SAMPLE* level = plane + y * picture.width;
    global const SAMPLE* below = plane + min(y + 1, picture.height - 1) * picture.width;
    const int left = max(x - 1, 0);
    const int right = min(x + 1, picture.width - 1);
    // Differences first, so that flat ground gives exactly zero however bright it is.
    const float falling = (float)below[right] - above[left];
    const float rising = (float)above[right] - below[left];
    return (float2)(falling + rising + 2 * ((float)level[right] - level[left]),
                    falling - rising + 2 * ((float)below[x] - above[x]));
}

static inline float sumOfSizes(float2 gradient)
{
    return fabs(gradient.x) + fabs(gradient.y);
}

// Of the channel that changes most, so that an edge between two colours of equal brightness counts.
static inline float2 strongestSobel(Picture picture, int x, int y)
{
    float2 strongest = sobel(picture, 0, x, y);
    for (int channel = 1; channel < picture.channels; ++channel) {
        const float2 gradient = sobel(picture, channel, x, y);
        if (sumOfSizes(gradient) > sumOfSizes(strongest))
            strongest = gradient;
    }
    return strongest;
}

static inline float sizeOf(float2 vector)
{
    return sqrt(vector.x * vector.x + vector.y * vector.y);
}
