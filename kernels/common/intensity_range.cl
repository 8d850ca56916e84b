// The results of intensities.cl.

// One of the pixels that were sampled.
typedef struct __attribute__((aligned(16))) {
    float value;    // With hot pixels and columns removed. NaN for missing data.
    float min, max; // Of the pixel and its neighbours. `max` is infinite beside a plateau.
    float further;  // The value `lag` pixels away
} IntensitySample;

typedef struct {
    float min, max;               // Of all finite pixels
    float low, high;              // Pixels outside these are outliers, which all statistics ignore
    float sampledMin, sampledMax; // Of the samples, without hot pixels, captions and saturation
} IntensityRange;

static inline bool isInlier(IntensityRange range, float value)
{
    return value >= range.low && value <= range.high;
}
