#include "engine/annotate/marks.h"

#include "engine/annotate/lettering.h"
#include "engine/measure/units.h"

#include <QPainter>
#include <fmt/core.h>

namespace ocellus {
namespace {

constexpr QColor plateColour(0, 0, 0, 150);

/// It is a little generous, and needs no font.
QSizeF roomFor(const QString& text, double size)
{
    return {size * (0.62 * static_cast<double>(text.size()) + 0.5), 1.35 * size};
}

Mark plate(const QRectF& box, double size)
{
    Mark mark{.fill = plateColour};
    mark.path.addRoundedRect(box, size / 4, size / 4);
    return mark;
}

Mark dimmingOutside(std::span<const Region> regions, const Placement& placement)
{
    QPainterPath whole;
    QPainterPath counted;
    whole.addRect(placement.area());
    if (std::ranges::all_of(regions, &Region::isLeftOut))
        counted = whole;
    for (const bool isLeftOut : {false, true}) {
        for (const Region& region : regions) {
            if (region.isLeftOut == isLeftOut)
                counted = isLeftOut ? counted - outlineOf(region, placement) : counted + outlineOf(region, placement);
        }
    }
    return {whole - counted, QColor(0, 0, 0, 110)};
}

Drawing regionsOf(std::span<const Region> regions, const Easel& easel)
{
    Drawing drawing{"regions"};
    if (easel.dimsOutsideRegions && !regions.empty())
        drawing.marks.push_back(dimmingOutside(regions, easel.placement));

    // The dark line under the white one keeps an outline visible on a bright image.
    const double width = easel.textSize / 12;
    for (const Region& region : regions)
        drawing.marks.push_back({outlineOf(region, easel.placement), {}, plateColour, 2.2 * width});
    for (const Region& region : regions)
        drawing.marks.push_back({outlineOf(region, easel.placement), {}, Qt::white, width, region.isLeftOut});
    return drawing;
}

Drawing tracksOf(const FrameResult& result, const Easel& easel, const LayerStyle& style)
{
    constexpr std::size_t mostTrails = 3000;
    const Placement& placement = easel.placement;
    Drawing drawing{"tracks"};
    for (const std::vector<Point>& trail : result.measures.trails) {
        QPolygonF line;
        for (const Point point : trail)
            line << placement.place(point.x, point.y);
        if (drawing.marks.size() < mostTrails && line.boundingRect().adjusted(-1, -1, 1, 1).intersects(easel.visible))
            drawing.marks.emplace_back(QPainterPath(), QColor(), QColor(style.colour), style.width)
                .path.addPolygon(line);
    }

    // A number must not hide its circle, so it shrinks to fit, and is left out once it could not be read.
    for (std::size_t i = 0; i < result.measures.circles.size(); ++i) {
        const Circle& circle = result.findings.circles->at(i);
        const int track = result.measures.circles[i].track;
        const QPointF centre = placement.place(circle.x, circle.y);
        const QString number = QString::number(track);
        const double radius = placement.length(circle.radius);
        const double size = std::min(0.8 * easel.textSize, 1.8 * radius / roomFor(number, 1).width());
        constexpr double leastSize = 6.5;
        if (track > 0 && size >= std::min(leastSize, 0.4 * easel.textSize) && easel.visible.contains(centre))
            addTag(drawing, number, centre, Qt::AlignCenter, size);
    }
    return drawing;
}

Drawing manualOf(const FrameResult& result, const Placement& placement, const LayerStyle& style)
{
    Drawing drawing{"manual"};
    for (std::size_t i = 0; i < result.measures.circles.size(); ++i) {
        if (!result.measures.circles[i].isManual)
            continue;
        const Circle& circle = result.findings.circles->at(i);
        const double radius = placement.length(circle.radius);
        for (const Mark& look :
             {Mark{{}, {}, Qt::black, 1.5 * style.width}, Mark{{}, {}, Qt::white, 1.5 * style.width, true}})
            drawing.marks.emplace_back(look).path.addEllipse(placement.place(circle.x, circle.y), radius, radius);
    }
    return drawing;
}

Drawing scaleBarOf(const Scale& scale, const Easel& easel, const QRectF& room)
{
    constexpr double mostShare = 0.25;
    const double size = easel.textSize;
    const double perUnit = easel.placement.length(1 / scale.x);
    const double length = roundStepWithin(mostShare * room.width() / perUnit);
    const QString text =
        QString::fromStdString(withDigitsOf(length, length, 1) + " " + scale.symbol(Dimension::Length));

    QRectF box(0, 0, std::max(length * perUnit + size, roomFor(text, size).width()), 2.3 * size);
    box.moveBottomLeft(room.bottomLeft());
    Mark bar{.fill = Qt::white};
    // From a whole pixel, it is crisp and can be measured.
    const QPoint start = QPointF(box.center().x() - length * perUnit / 2, box.bottom() - 0.75 * size).toPoint();
    bar.path.addRect({start, QSizeF(length * perUnit, std::round(0.3 * size))});
    return {"scale-bar", {plate(box, size), bar}, {{box.adjusted(0, 0, 0, -0.75 * size), text, size}}};
}

/// With enough decimals to tell one frame from the next.
std::string stampOf(const Frame& frame)
{
    if (!frame.rate)
        return fmt::format("Frame {}", frame.index);
    constexpr double mostInSeconds = 200;
    const double factor = *frame.rate > mostInSeconds ? 1000 : 1;
    return withDigitsOf(factor * frame.time, factor / *frame.rate, 1) + (factor > 1 ? " ms" : " s");
}

} // namespace

Easel Easel::forPrint(const FrameResult& result)
{
    constexpr double linesAcross = 48;
    constexpr double leastSize = 10;
    const Shape shape = result.picture.shape();
    const Placement placement{.shape = shape, .mapping = result.mapping};
    return {placement, placement.area(), std::max(std::min(shape.width, 4 * shape.height) / linesAcross, leastSize)};
}

QPainterPath outlineOf(const Region& region, const Placement& placement)
{
    QPolygonF corners;
    for (const Point point : region.points)
        corners << placement.place(point.x, point.y);
    QPainterPath path;
    if (region.form == Region::Form::Rectangle)
        path.addRect(corners.boundingRect());
    else if (region.form == Region::Form::Ellipse)
        path.addEllipse(corners.boundingRect());
    else
        path.addPolygon(corners);
    path.closeSubpath();
    return path;
}

void addTag(Drawing& drawing, const QString& text, QPointF anchor, Qt::Alignment side, double size)
{
    QRectF box({}, roomFor(text, size));
    box.moveCenter(anchor);
    if (side & Qt::AlignLeft)
        box.moveLeft(anchor.x());
    if (side & Qt::AlignTop)
        box.moveTop(anchor.y());
    drawing.marks.push_back(plate(box, size));
    drawing.captions.push_back({box, text, size});
}

std::vector<Drawing> drawingsOf(const FrameResult& result, const Easel& easel, const Appearance& appearance)
{
    std::vector<Drawing> drawings{regionsOf(result.measures.regions, easel)};
    if (appearance[Layer::Circles].isShown)
        drawings.push_back(manualOf(result, easel.placement, appearance[Layer::Circles]));
    if (appearance[Layer::Tracks].isShown)
        drawings.push_back(tracksOf(result, easel, appearance[Layer::Tracks]));

    const double margin = 0.7 * easel.textSize;
    const QRectF room = (easel.placement.area() & easel.visible).adjusted(margin, margin, -margin, -margin);
    if (const Scale scale = Scale::of(result); appearance.hasScaleBar && scale.isCalibrated() && room.isValid())
        drawings.push_back(scaleBarOf(scale, easel, room));
    if (appearance.hasTimeStamp)
        addTag(drawings.emplace_back("time-stamp"), QString::fromStdString(stampOf(result.frame)), room.topLeft(),
               Qt::AlignLeft | Qt::AlignTop, easel.textSize);
    std::erase_if(drawings, [](const Drawing& drawing) { return drawing.marks.empty(); });
    return drawings;
}

void paintDrawings(QPainter& painter, std::span<const Drawing> drawings, const QRectF& clip)
{
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRect(clip, Qt::IntersectClip);
    for (const Drawing& drawing : drawings) {
        for (const Mark& mark : drawing.marks) {
            if (mark.fill.isValid())
                painter.fillPath(mark.path, mark.fill);
            if (mark.stroke.isValid())
                painter.strokePath(mark.path,
                                   QPen(mark.stroke, mark.width, mark.isDashed ? Qt::DashLine : Qt::SolidLine,
                                        Qt::FlatCap, Qt::RoundJoin));
        }
        painter.setPen(Qt::white);
        for (const Caption& caption : drawing.captions)
            Lettering{caption.size, QFont::Medium}.paint(painter, caption.box, Qt::AlignCenter, caption.text);
    }
    painter.restore();
}

} // namespace ocellus
