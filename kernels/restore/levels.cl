// What is measured on one channel before it is deconvolved. Mirrors engine/ops/restore/deconvolution.h.

#include "kernels/restore/restore_constants.h"

typedef struct {
    float offset, noise; // Of the background
    float saturation;    // Infinite if there is none
    float pedestal;      // Added to both sides of the ratio
    float start;         // The least that the estimate starts from
    float smoothing;     // The weight of total variation, or of the Wiener filter's penalty
    int rounds;
} Levels;
