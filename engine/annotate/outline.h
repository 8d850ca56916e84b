#pragma once

#include "engine/annotate/view_transform.h"

#include <QLineF>
#include <QtMath>

namespace ocellus {

/// Whatever findings are drawn on: the screen, a picture, an SVG file, or the test of what lies under the cursor.
template <typename Type>
concept Canvas = requires(Type sheet, QPointF point)
{
    sheet.ring(point, 1.0);
    sheet.line(QLineF());
};

/// The middle lobe of the filter, a third of its size, is about as wide as the blob that it found.
inline double radiusOf(const Keypoint& keypoint)
{
    return keypoint.size / 4;
}

/// The shape of each kind of finding, in rings and lines.
template <Canvas Target>
struct OutlinePainter {
    Target& sheet;
    const ViewTransform& viewTransform;
    double penWidth = 1;

    static QPointF directionOf(double degrees)
    {
        return {std::cos(qDegreesToRadians(degrees)), std::sin(qDegreesToRadians(degrees))};
    }

    void operator()(const Circle& circle) const
    {
        const QPointF centre = viewTransform.toDevice(circle.x, circle.y);
        const double radius = viewTransform.length(circle.radius);
        sheet.ring(centre, radius);
        const double arm = std::min(radius / 5, 3 * penWidth);
        sheet.line({centre - QPointF(arm, 0), centre + QPointF(arm, 0)});
        sheet.line({centre - QPointF(0, arm), centre + QPointF(0, arm)});
    }

    void operator()(const Line& line) const
    {
        const QPointF corner(viewTransform.mapping.x, viewTransform.mapping.y);
        const QPointF normal = directionOf(line.theta);
        const QPointF foot = corner + (line.rho - QPointF::dotProduct(corner, normal)) * normal;
        const QPointF along = viewTransform.zoom * (viewTransform.shape.width + viewTransform.shape.height) *
                              directionOf(line.theta + 90);
        sheet.line(
            {viewTransform.toDevice(foot.x(), foot.y()) - along, viewTransform.toDevice(foot.x(), foot.y()) + along});
    }

    void operator()(const Segment& segment) const
    {
        const QLineF line(viewTransform.toDevice(segment.x1, segment.y1),
                          viewTransform.toDevice(segment.x2, segment.y2));
        sheet.line(line);
        for (const QPointF end : {line.p1(), line.p2()})
            sheet.ring(end, penWidth);
    }

    void operator()(const Keypoint& keypoint) const
    {
        const QPointF centre = viewTransform.toDevice(keypoint.x, keypoint.y);
        const double radius = viewTransform.length(radiusOf(keypoint));
        sheet.ring(centre, radius);
        sheet.line({centre, centre + radius * directionOf(keypoint.angle)});
    }

    void operator()(const ObjectMatch& object) const
    {
        const auto cornerAt = [&](std::size_t i) {
            const Point corner = object.corners.at(i % object.corners.size());
            return viewTransform.toDevice(corner.x, corner.y);
        };
        for (std::size_t i = 0; i < object.corners.size(); ++i)
            sheet.line({cornerAt(i), cornerAt(i + 1)});
        // The top left corner is marked, to show which way up it is.
        sheet.ring(cornerAt(0), 2 * penWidth);
    }
};

/// Objects are few, and lie on busy ground, so their outlines are heavier.
template <typename Detection>
constexpr double lineWidthFactor = std::is_same_v<Detection, ObjectMatch> ? 2 : 1;

} // namespace ocellus
