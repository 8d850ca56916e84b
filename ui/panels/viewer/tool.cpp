#include "ui/panels/viewer/tool.h"

#include "ui/model/qt_support.h"

namespace ocellus::panels {

Point Tool::PointerEvent::clampedToFrame() const
{
    const auto within = [](float along, int side) { return std::clamp(along, -0.5F, static_cast<float>(side) - 0.5F); };
    const Shape shape = shown.frame.image.shape();
    return {within(position.x, shape.width), within(position.y, shape.height)};
}

std::optional<ops::ClickedObject> Tool::PointerEvent::objectAt(Point inside, Step step,
                                                               std::optional<float> radius) const
{
    step.settings.scene.pixelAspect = shown.frame.pixelAspect();
    if (radius)
        *radius /= static_cast<float>(shown.mapping.scale);
    std::optional<ops::ClickedObject> object =
        ops::objectAt(shown.image, shown.mapping.inverse().apply(inside), step, radius);
    if (object)
        object->outline = mapped(object->outline, shown.mapping);
    return object;
}

void Tool::addOutline(render::Overlay& overlay, const QPainterPath& path)
{
    overlay.paths.push_back({path, {}, Qt::black, 3.5});
    overlay.paths.push_back({path, {}, Qt::white, 1.5});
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
