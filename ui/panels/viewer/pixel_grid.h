#pragma once

#include "ui/render/display.h"
#include "ui/render/view_transform.h"

class QPainter;

namespace ocellus::panels {

/// At high zoom, draws grid lines between the pixels, and the pixel values too if they fit.
void paintPixelGrid(QPainter& painter, const Image& image, const render::DisplayMapping& displayMapping,
                    const render::ViewTransform& viewTransform, const QRectF& visible);

} // namespace ocellus::panels
