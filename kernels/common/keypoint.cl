// Mirrors engine/core/detections.h.

typedef struct {
    float x, y, size, angle, response;
} Keypoint;
