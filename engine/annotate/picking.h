#pragma once

#include "engine/annotate/view_transform.h"
#include "engine/core/appearance.h"

namespace ocellus {

struct DetectionIndex {
    Layer layer = Layer::Circles;
    int index = 0;
    bool operator==(const DetectionIndex&) const = default;
};

/// The shown finding that is drawn nearest to `place`, if one is within a few units; else the smallest circle round it.
std::optional<DetectionIndex> detectionAt(QPointF place, const Detections& detections,
                                          const ViewTransform& viewTransform, const Appearance& appearance);

} // namespace ocellus
