#pragma once

#include "ui/controllers/preview.h"
#include "ui/render/annotate.h"

namespace ocellus::panels {

/// Where to draw the reference image: to the left of the image, in image pixels.
QRectF referenceRect(QSize reference, Shape image);

/// Draws the reference image at referenceRect(), with a line for each inlier match.
void paintMatches(QPainter& painter, const controllers::Preview& preview, const render::ViewTransform& viewTransform,
                  const Appearance& appearance);

} // namespace ocellus::panels
