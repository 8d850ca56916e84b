#pragma once

#include "engine/data/frame.h"

#include <QRectF>

namespace ocellus::render {

/// Maps frame coordinates to a paint device on which an image is shown.
struct ViewTransform {
    Shape shape;
    QPointF origin;         ///< Device position of the image's top left corner
    double zoom = 1;        ///< Device units per image pixel
    ScaleOffset mapping;    ///< From image to frame coordinates
    double pixelAspect = 1; ///< See Frame::pixelAspect()

    /// Shows the result's image with its top left corner at `origin`.
    static ViewTransform of(const FrameResult& result, QPointF origin = {}, double zoom = 1)
    {
        return {result.image.shape(), origin, zoom, result.mapping, result.frame.pixelAspect()};
    }

    QRectF area() const { return {origin, zoom * QSizeF(shape.width, shape.height)}; }

    /// Converts from frame coordinates, in which pixel centres are at integers.
    QPointF toDevice(double x, double y) const
    {
        return origin + zoom * QPointF(0.5, 0.5) + length(1) * QPointF(x - mapping.x, y - mapping.y);
    }
    double length(double inFrame) const { return zoom * inFrame / mapping.scale; }

    /// The inverse of toDevice().
    Point toFrame(QPointF onDevice) const
    {
        const QPointF point = (onDevice - toDevice(0, 0)) / length(1);
        return {static_cast<float>(point.x()), static_cast<float>(point.y())};
    }
};

} // namespace ocellus::render
