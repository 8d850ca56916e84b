// What statistics.cl measures, in the picture's units a pixel.
typedef struct {
    float noise;    // The standard deviation of the slope along one axis, on flat ground
    float contrast; // The slope of the picture's strong edges
} SlopeLevels;
