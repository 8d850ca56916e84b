// As in engine/core/findings.h.

typedef struct {
    float x, y, size, angle, response;
} Keypoint;
