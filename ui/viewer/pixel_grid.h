#pragma once

#include "engine/annotate/display.h"
#include "engine/annotate/view_transform.h"

class QPainter;

namespace ocellus {

/// Lines between the pixels once they are large, and then their values once those fit.
void paintPixelGrid(QPainter& painter, const Image& image, const DisplayMapping& displayMapping,
                    const ViewTransform& viewTransform, const QRectF& visible);

} // namespace ocellus
