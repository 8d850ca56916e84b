#pragma once

#include "engine/core/image.h"

#include <QRectF>

namespace ocellus {

/// Where a picture lies on a paint device.
struct Placement {
    Shape shape;
    QPointF origin;  ///< Of the picture's top left corner
    double zoom = 1; ///< Device units for each pixel
    Mapping mapping; ///< From the picture to its frame

    QRectF area() const { return {origin, zoom * QSizeF(shape.width, shape.height)}; }

    /// From the frame's coordinates, in which pixel centres are at whole numbers.
    QPointF place(double x, double y) const
    {
        return origin + zoom * QPointF(0.5, 0.5) + length(1) * QPointF(x - mapping.x, y - mapping.y);
    }
    double length(double inFrame) const { return zoom * inFrame / mapping.scale; }

    /// The inverse of place().
    Point inFrame(QPointF shown) const
    {
        const QPointF point = (shown - place(0, 0)) / length(1);
        return {static_cast<float>(point.x()), static_cast<float>(point.y())};
    }
};

} // namespace ocellus
