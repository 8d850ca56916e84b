#include "engine/annotate/annotate.h"

#include "engine/annotate/display.h"

#include <QPainter>
#include <QtMath>

namespace ocellus {
namespace {

QRectF squareAbout(QPointF centre, double reach)
{
    return {centre - QPointF(reach, reach), QSizeF(2 * reach, 2 * reach)};
}

QPointF directionOf(double degrees)
{
    return {std::cos(qDegreesToRadians(degrees)), std::sin(qDegreesToRadians(degrees))};
}

/// Draws one finding with the painter's pen.
struct Outliner {
    QPainter& painter;
    const Placement& placement;
    QRectF visible;
    int keypointRings; ///< How many more may be drawn in full

    void drawRing(QPointF centre, double radius) const
    {
        // Qt has a far quicker way with whole numbers, which only the unsmoothed can use.
        if (painter.testRenderHint(QPainter::Antialiasing))
            painter.drawEllipse(centre, radius, radius);
        else
            painter.drawEllipse(centre.toPoint(), qRound(radius), qRound(radius));
    }

    void operator()(const Circle& circle) const
    {
        const QPointF centre = placement.place(circle.x, circle.y);
        const double radius = placement.length(circle.radius);
        if (!squareAbout(centre, radius).intersects(visible))
            return;
        drawRing(centre, radius);
        const double arm = std::min(radius / 5, 3 * painter.pen().widthF());
        painter.drawLine(centre - QPointF(arm, 0), centre + QPointF(arm, 0));
        painter.drawLine(centre - QPointF(0, arm), centre + QPointF(0, arm));
    }

    void operator()(const Line& line) const
    {
        const QPointF corner(placement.mapping.x, placement.mapping.y);
        const QPointF normal = directionOf(line.theta);
        const QPointF foot = corner + (line.rho - QPointF::dotProduct(corner, normal)) * normal;
        const QPointF along =
            placement.zoom * (placement.shape.width + placement.shape.height) * directionOf(line.theta + 90);
        painter.drawLine(placement.place(foot.x(), foot.y()) - along, placement.place(foot.x(), foot.y()) + along);
    }

    void operator()(const Segment& segment) const
    {
        const QLineF line(placement.place(segment.x1, segment.y1), placement.place(segment.x2, segment.y2));
        painter.drawLine(line);
        for (const QPointF end : {line.p1(), line.p2()})
            painter.drawEllipse(end, painter.pen().widthF(), painter.pen().widthF());
    }

    void operator()(const Object& object) const
    {
        QPolygonF outline;
        for (const Point corner : object.corners)
            outline << placement.place(corner.x, corner.y);
        // Objects are few, and lie on busy ground.
        const QPen pen = painter.pen();
        painter.setPen(QPen(pen.brush(), 2 * pen.widthF()));
        painter.drawPolygon(outline);
        painter.setPen(pen);
        // The top left corner is marked, to show which way up it is.
        painter.drawEllipse(outline.front(), 3 * painter.pen().widthF(), 3 * painter.pen().widthF());
    }

    void operator()(const Keypoint& keypoint)
    {
        // The middle lobe of the filter, a third of its size, is about as wide as the blob that it found.
        const QPointF centre = placement.place(keypoint.x, keypoint.y);
        const double radius = placement.length(keypoint.size / 4);
        if (!squareAbout(centre, radius).intersects(visible))
            return;
        if (keypointRings-- <= 0) {
            painter.drawPoint(centre);
            return;
        }
        drawRing(centre, radius);
        painter.drawLine(centre, centre + radius * directionOf(keypoint.angle));
    }
};

} // namespace

void paintFindings(QPainter& painter, const Findings& findings, const Placement& placement, const QRectF& visible,
                   const Stroke& stroke)
{
    painter.save();
    painter.setClipRect(placement.area(), Qt::IntersectClip);
    painter.setBrush(Qt::NoBrush);
    // Keypoints come strongest first. Those past what the view has room for are dots, so that the picture still shows.
    constexpr double areaPerRing = 400;
    Outliner outline{painter, placement, visible, static_cast<int>(visible.width() * visible.height() / areaPerRing)};
    findings.forEachList([&]<typename Finding>(const std::vector<Finding>& list) {
        // A crowd is drawn in plain hairlines, which hide less of the picture and are many times quicker.
        constexpr std::size_t mostSmooth = 1000;
        const bool smooth = list.size() <= mostSmooth;
        painter.setRenderHint(QPainter::Antialiasing, smooth);
        painter.setPen(QPen(stroke.colour.value_or(QColor(colourOf<Finding>)), smooth ? stroke.width : 0));
        for (const Finding& finding : list)
            outline(finding);
    });
    painter.restore();
}

void paintNearMisses(QPainter& painter, const Findings& findings, const Placement& placement, const QRectF& visible)
{
    painter.save();
    painter.setClipRect(placement.area(), Qt::IntersectClip);
    painter.setBrush(Qt::NoBrush);
    constexpr std::size_t mostSmooth = 300;
    painter.setRenderHint(QPainter::Antialiasing, findings.nearMisses.size() <= mostSmooth);
    painter.setOpacity(0.55);
    Outliner outline{painter, placement, visible, Findings::mostNearMisses};
    for (const auto& miss : findings.nearMisses) {
        std::visit(
            [&]<typename Finding>(const Finding& finding) {
                painter.setPen(QPen(QColor(colourOf<Finding>), 1, Qt::DotLine));
                outline(finding);
            },
            miss);
    }
    painter.restore();
}

Image annotate(const FrameResult& result)
{
    const Shape shape = result.picture.shape();
    QImage canvas = render(result.picture, displayRangeOf(result));
    {
        // Lines keep their weight when a large picture is shrunk to fit a page.
        constexpr double pixelsPerLineWidth = 900;
        QPainter painter(&canvas);
        paintFindings(painter, result.findings, {.shape = shape, .mapping = result.mapping}, canvas.rect(),
                      {std::max(1.5, std::max(shape.width, shape.height) / pixelsPerLineWidth)});
    }
    Image annotated({shape.width, shape.height, 3}, SampleType::UInt8);
    auto next = annotated.samples<std::uint8_t>().begin();
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(canvas.constBits()), shape.pixels())) {
        for (const int level : {qRed(pixel), qGreen(pixel), qBlue(pixel)})
            *next++ = static_cast<std::uint8_t>(level);
    }
    return annotated;
}

} // namespace ocellus
