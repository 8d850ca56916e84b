// The 3×3 Sobel operator on an image of type SAMPLE, with a replicated border.

typedef struct {
    global const SAMPLE* samples;
    int width, height, channels;
} Image;

// Sobel's sums are this many times the gradient.
CONSTANT sobelGain = 8;

static inline bool contains(Image image, int x, int y)
{
    return x >= 0 && y >= 0 && x < image.width && y < image.height;
}

static inline float2 sobel(Image image, int channel, int x, int y)
{
    global const SAMPLE* plane = image.samples + channel * image.width * image.height;
    global const SAMPLE* above = plane + max(y - 1, 0) * image.width;
    global const SAMPLE* middle = plane + y * image.width;
    global const SAMPLE* below = plane + min(y + 1, image.height - 1) * image.width;
    const int left = max(x - 1, 0);
    const int right = min(x + 1, image.width - 1);
    // Subtract first, so that a flat area gives exactly zero however bright it is.
    const float falling = (float)below[right] - above[left];
    const float rising = (float)above[right] - below[left];
    return (float2)(falling + rising + 2 * ((float)middle[right] - middle[left]),
                    falling - rising + 2 * ((float)below[x] - above[x]));
}

static inline float l1Norm(float2 gradient)
{
    return fabs(gradient.x) + fabs(gradient.y);
}

// Uses the channel with the strongest gradient, to find edges between colours of equal brightness.
static inline float2 strongestSobel(Image image, int x, int y)
{
    float2 strongest = sobel(image, 0, x, y);
    for (int channel = 1; channel < image.channels; ++channel) {
        const float2 gradient = sobel(image, channel, x, y);
        if (l1Norm(gradient) > l1Norm(strongest))
            strongest = gradient;
    }
    return strongest;
}

static inline float l2Norm(float2 vector)
{
    return sqrt(vector.x * vector.x + vector.y * vector.y);
}
