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
    int slice = 0;          ///< The one that is shown, of objects that lie in a volume

    /// Shows the result's image with its top left corner at `origin`.
    static ViewTransform of(const FrameResult& result, QPointF origin = {}, double zoom = 1)
    {
        return {result.image.shape(),    origin, zoom, result.mapping, result.frame.pixelAspect(),
                result.slice.value_or(0)};
    }

    QRectF area() const { return {origin, zoom * QSizeF(shape.width, shape.height)}; }

    /// Converts from frame coordinates, in which pixel centres are at integers.
    QPointF toDevice(double x, double y) const
    {
        return origin + zoom * QPointF(0.5, 0.5) + length(1) * QPointF(x - mapping.x, y - mapping.y);
    }

    /// Whether that row of a table is to be seen in the slice. A spot shows in the three slices nearest to it.
    bool shows(const Table& table, std::size_t row) const
    {
        if (!table.schema().isVolumetric())
            return true;
        return table.schema().shape == ShapeKind::Particle
                   ? !table.masks()[row].runsIn(slice).empty()
                   : std::abs(table.number(Role::Z, row).value_or(0) - slice) <= 1.5;
    }

    /// The rows that shows() accepts.
    Table shownRowsOf(const Table& table) const
    {
        std::vector<int> rows;
        for (int row = 0; row < std::ssize(table); ++row) {
            if (shows(table, row))
                rows.push_back(row);
        }
        return table.selected(rows);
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
