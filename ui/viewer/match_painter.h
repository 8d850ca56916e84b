#pragma once

#include "engine/annotate/annotate.h"
#include "ui/workspace/preview.h"

namespace ocellus {

/// Where the reference stands: to the left of the picture, in the picture's pixels.
QRectF referenceRect(QSize reference, Shape image);

/// Draws the reference there, with lines from its inliers to theirs in the picture.
void paintMatches(QPainter& painter, const Preview& preview, const ViewTransform& viewTransform,
                  const Appearance& appearance);

} // namespace ocellus
