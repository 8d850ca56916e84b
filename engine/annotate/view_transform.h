#pragma once

#include "engine/core/image.h"

#include <QRectF>

namespace ocellus {

/// Where a picture lies on a paint device.
struct ViewTransform {
    Shape shape;
    QPointF origin;      ///< Of the picture's top left corner
    double zoom = 1;     ///< Device units for each pixel
    ScaleOffset mapping; ///< From the picture to its frame

    QRectF area() const { return {origin, zoom * QSizeF(shape.width, shape.height)}; }

    /// From the frame's coordinates, in which pixel centres are at whole numbers.
    QPointF toDevice(double x, double y) const
    {
        return origin + zoom * QPointF(0.5, 0.5) + length(1) * QPointF(x - mapping.x, y - mapping.y);
    }
    double length(double inFrame) const { return zoom * inFrame / mapping.scale; }

    /// The inverse of toDevice().
    Point toFrame(QPointF shown) const
    {
        const QPointF point = (shown - toDevice(0, 0)) / length(1);
        return {static_cast<float>(point.x()), static_cast<float>(point.y())};
    }
};

} // namespace ocellus
