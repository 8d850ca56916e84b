#pragma once

#include <QImage>

namespace ocellus::render {

/// Strokes a circle into an opaque 32-bit image, with antialiasing. QPainter takes ten times as long, since it first
/// turns the stroke into a polygon.
void paintRing(QImage& canvas, const QRect& clip, QPointF centre, double radius, double width, QRgb colour);

} // namespace ocellus::render
