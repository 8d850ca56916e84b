#pragma once

#include "engine/annotate/display.h"
#include "engine/annotate/placement.h"

class QPainter;

namespace ocellus {

/// Lines between the pixels once they are large, and then their values once those fit.
void paintPixelGrid(QPainter& painter, const Image& picture, const Shading& shading, const Placement& placement,
                    const QRectF& visible);

} // namespace ocellus
