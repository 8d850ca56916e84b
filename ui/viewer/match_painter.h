#pragma once

#include "engine/annotate/annotate.h"
#include "ui/workspace/preview.h"

namespace ocellus {

/// Where the reference stands: to the left of the picture, in the picture's pixels.
QRectF placeBeside(QSize reference, Shape picture);

/// Draws the reference there, with lines from its inliers to theirs in the picture.
void paintMatches(QPainter& painter, const Preview& preview, const Placement& placement, const Appearance& appearance);

} // namespace ocellus
