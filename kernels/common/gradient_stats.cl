// What statistics.cl measures, in the image's units per pixel.
typedef struct {
    float noise;      // The standard deviation of the gradient along one axis, in flat areas
    float contrast;   // The gradient of the image's strong edges
    float pixelNoise; // The part of `noise` that is independent from pixel to pixel, unlike texture; 0 if not measured
} GradientStats;
