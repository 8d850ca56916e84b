#pragma once

#include "engine/data/appearance.h"
#include "ui/render/view_transform.h"

#include <QColor>
#include <QLineF>
#include <QPainterPath>
#include <QTransform>
#include <QtMath>

namespace ocellus::render {

/// Drawn around outlines, so that they show on a bright image too.
constexpr QColor haloColour(0, 0, 0, 140);

/// A drawing target for outlines: the screen, an image, an SVG file, or a hit test.
template <typename Type>
concept Canvas = requires(Type canvas, QPointF point)
{
    canvas.ring(point, 1.0);
    canvas.line(QLineF());
    canvas.path(QPainterPath());
    canvas.ellipse(point, QSizeF(), 1.0);
};

/// An ellipse whose first semi-axis is turned by `degrees` from x.
inline QPainterPath ellipsePath(QPointF centre, QSizeF semiAxes, double degrees)
{
    QPainterPath path;
    path.addEllipse(QPointF(), semiAxes.width(), semiAxes.height());
    return QTransform::fromTranslate(centre.x(), centre.y()).rotate(degrees).map(path);
}

inline QPainterPath pathOf(const Ellipse& ellipse, const ViewTransform& viewTransform)
{
    return ellipsePath(viewTransform.toDevice(ellipse.x, ellipse.y),
                       {viewTransform.length(ellipse.a), viewTransform.length(ellipse.b)}, ellipse.angle);
}

inline QPainterPath pathOf(const Mask& mask, const ViewTransform& viewTransform)
{
    QPainterPath path;
    for (const std::vector<Point>& outline : mask.outlines(mask.gridSize().depth > 1 ? viewTransform.slice : 0)) {
        QPolygonF polygon;
        for (const Point vertex : outline)
            polygon << viewTransform.toDevice(vertex.x, vertex.y);
        path.addPolygon(polygon);
        path.closeSubpath();
    }
    return path;
}

/// The blob is about as wide as the detection filter's middle lobe, which is a third of the filter's size.
inline double radiusOf(const Keypoint& keypoint)
{
    return keypoint.size / 4;
}

/// A visitor that draws each kind of shape on a Canvas, as rings, ellipses, lines and paths.
template <Canvas Target>
struct OutlinePainter {
    Target& canvas;
    const ViewTransform& viewTransform;
    double penWidth = 1;

    static QPointF directionOf(double degrees)
    {
        return {std::cos(qDegreesToRadians(degrees)), std::sin(qDegreesToRadians(degrees))};
    }

    void operator()(const Circle& circle) const { (*this)(Ellipse::of(circle, viewTransform.pixelAspect)); }

    void operator()(const Ellipse& ellipse) const
    {
        const QPointF centre = viewTransform.toDevice(ellipse.x, ellipse.y);
        const QSizeF semiAxes(viewTransform.length(ellipse.a), viewTransform.length(ellipse.b));
        if (ellipse.a == ellipse.b)
            canvas.ring(centre, semiAxes.width());
        else
            canvas.ellipse(centre, semiAxes, ellipse.angle);
        const double arm = std::min(semiAxes.height() / 5, 3 * penWidth);
        canvas.line({centre - QPointF(arm, 0), centre + QPointF(arm, 0)});
        canvas.line({centre - QPointF(0, arm), centre + QPointF(0, arm)});
    }

    void operator()(const Line& line) const
    {
        const QPointF corner(viewTransform.mapping.x, viewTransform.mapping.y);
        const QPointF normal = directionOf(line.theta);
        const QPointF foot = corner + (line.rho - QPointF::dotProduct(corner, normal)) * normal;
        const QPointF along = viewTransform.zoom * (viewTransform.shape.width + viewTransform.shape.height) *
                              directionOf(line.theta + 90);
        canvas.line(
            {viewTransform.toDevice(foot.x(), foot.y()) - along, viewTransform.toDevice(foot.x(), foot.y()) + along});
    }

    void operator()(const Segment& segment) const
    {
        const QLineF line(viewTransform.toDevice(segment.x1, segment.y1),
                          viewTransform.toDevice(segment.x2, segment.y2));
        canvas.line(line);
        for (const QPointF end : {line.p1(), line.p2()})
            canvas.ring(end, penWidth);
    }

    void operator()(const Keypoint& keypoint) const
    {
        const QPointF centre = viewTransform.toDevice(keypoint.x, keypoint.y);
        const double radius = viewTransform.length(radiusOf(keypoint));
        canvas.ring(centre, radius);
        canvas.line({centre, centre + radius * directionOf(keypoint.angle)});
    }

    void operator()(const Particle& particle) const { canvas.path(pathOf(particle.mask, viewTransform)); }

    void operator()(const Polygon& polygon) const
    {
        const auto vertexAt = [&](std::size_t i) {
            const Point vertex = polygon.vertices.at(i % polygon.vertices.size());
            return viewTransform.toDevice(vertex.x, vertex.y);
        };
        for (std::size_t i = 0; i < polygon.vertices.size(); ++i)
            canvas.line({vertexAt(i), vertexAt(i + 1)});
        // Mark the first vertex, to show the orientation.
        canvas.ring(vertexAt(0), 2 * penWidth);
    }
};

/// Matches of a reference image get thicker outlines, since they are few and lie on cluttered backgrounds.
inline LayerStyle outlineStyleOf(const Schema& schema, const Appearance& appearance)
{
    LayerStyle style = appearance.styleOf(schema);
    style.width *= schema.has(Role::Matches) ? 2 : 1;
    return style;
}

} // namespace ocellus::render
