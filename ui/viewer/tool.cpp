#include "ui/viewer/tool.h"

#include "ui/workspace/qt_support.h"

namespace ocellus {

Point Tool::Pointer::withinFrame() const
{
    const auto within = [](float along, int side) { return std::clamp(along, -0.5F, static_cast<float>(side) - 0.5F); };
    const Shape shape = shown.frame.image.shape();
    return {within(place.x, shape.width), within(place.y, shape.height)};
}

std::optional<Circle> Tool::Pointer::rimRound(Point inside, std::optional<float> radius) const
{
    const Circle start = shown.mapping.inverse().carry(Circle{inside.x, inside.y, radius.value_or(0)});
    const std::optional<Circle> rim =
        ocellus::rimRound(shown.picture, {start.x, start.y}, radius ? std::optional(start.radius) : std::nullopt);
    return rim ? std::optional(shown.mapping.carry(*rim)) : std::nullopt;
}

void Tool::addOutline(Drawing& drawing, const QPainterPath& path)
{
    drawing.marks.push_back({path, {}, Qt::black, 3.5});
    drawing.marks.push_back({path, {}, Qt::white, 1.5});
}

void Tool::addRing(Drawing& drawing, const Circle& circle, const Placement& placement)
{
    QPainterPath ring;
    ring.addEllipse(placement.place(circle.x, circle.y), placement.length(circle.radius),
                    placement.length(circle.radius));
    addOutline(drawing, ring);
}

void Tool::addHandle(Drawing& drawing, QPointF place)
{
    drawing.marks.emplace_back(QPainterPath(), Qt::white, Qt::black).path.addEllipse(place, 4, 4);
}

QString Tool::describeLength(double length, const Scale& scale)
{
    return toQt(withDigitsOf(length, length, 4) + " " + scale.symbol(Dimension::Length));
}

} // namespace ocellus
