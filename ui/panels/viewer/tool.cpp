#include "ui/panels/viewer/tool.h"

#include "ui/model/qt_support.h"

namespace ocellus::panels {

Point Tool::PointerEvent::clampedToFrame() const
{
    const auto within = [](float along, int side) { return std::clamp(along, -0.5F, static_cast<float>(side) - 0.5F); };
    const Shape shape = shown.frame.image.shape();
    return {within(position.x, shape.width), within(position.y, shape.height)};
}

std::optional<Circle> Tool::PointerEvent::fitCircleAround(Point inside, std::optional<float> radius) const
{
    const Circle start = mapped({inside.x, inside.y, radius.value_or(0)}, shown.mapping.inverse());
    const std::optional<Circle> rim = ocellus::analysis::fitCircleAround(
        shown.image, {start.x, start.y}, radius ? std::optional(start.radius) : std::nullopt);
    return rim ? std::optional(mapped(*rim, shown.mapping)) : std::nullopt;
}

void Tool::addOutline(render::Overlay& overlay, const QPainterPath& path)
{
    overlay.paths.push_back({path, {}, Qt::black, 3.5});
    overlay.paths.push_back({path, {}, Qt::white, 1.5});
}

void Tool::addRing(render::Overlay& overlay, const Circle& circle, const render::ViewTransform& viewTransform)
{
    QPainterPath ring;
    ring.addEllipse(viewTransform.toDevice(circle.x, circle.y), viewTransform.length(circle.radius),
                    viewTransform.length(circle.radius));
    addOutline(overlay, ring);
}

void Tool::addHandle(render::Overlay& overlay, QPointF position)
{
    overlay.paths.emplace_back(QPainterPath(), Qt::white, Qt::black).path.addEllipse(position, 4, 4);
}

QString Tool::describeLength(double length, const UnitScale& scale)
{
    return model::toQt(formatSignificant(length, length, 4) + " " + scale.symbol(Dimension::Length));
}

} // namespace ocellus::panels
