#pragma once

#include "ui/controllers/preview.h"
#include "ui/render/annotate.h"

namespace ocellus {

/// Where to draw the reference image: to the left of the image, in image pixels.
QRectF referenceRect(QSize reference, Shape image);

/// Draws the reference image at referenceRect(), with a line for each inlier match.
void paintMatches(QPainter& painter, const Preview& preview, const ViewTransform& viewTransform,
                  const Appearance& appearance);

} // namespace ocellus
