#pragma once

#include "engine/annotate/annotate.h"
#include "ui/workspace/preview.h"

namespace ocellus {

/// Where to draw the reference image: to the left of the image, in image pixels.
QRectF referenceRect(QSize reference, Shape image);

/// Draws the reference image at referenceRect(), with a line for each inlier match.
void paintMatches(QPainter& painter, const Preview& preview, const ViewTransform& viewTransform,
                  const Appearance& appearance);

} // namespace ocellus
