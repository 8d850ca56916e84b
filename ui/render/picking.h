#pragma once

#include "engine/data/appearance.h"
#include "engine/data/detections.h"
#include "ui/render/view_transform.h"

namespace ocellus::render {

/// Identifies one detection of a frame.
struct DetectionIndex {
    const Schema* schema = nullptr;
    int index = 0; ///< The row in that schema's table
    bool operator==(const DetectionIndex&) const = default;
};

/// Hit test: the visible detection whose outline is nearest to `position`, if within a few device units. Otherwise the
/// smallest circle, or else the particle, that contains it.
std::optional<DetectionIndex> detectionAt(QPointF position, const Detections& detections,
                                          const ViewTransform& viewTransform, const Appearance& appearance);

} // namespace ocellus::render
