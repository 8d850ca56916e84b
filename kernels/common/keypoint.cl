// Mirrors engine/data/detections.h.

typedef struct {
    float x, y, size, angle, response;
} Keypoint;
