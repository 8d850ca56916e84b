#pragma once

#include "ui/render/display.h"
#include "ui/render/view_transform.h"

class QPainter;

namespace ocellus {

/// At high zoom, draws grid lines between the pixels, and the pixel values too if they fit.
void paintPixelGrid(QPainter& painter, const Image& image, const DisplayMapping& displayMapping,
                    const ViewTransform& viewTransform, const QRectF& visible);

} // namespace ocellus
