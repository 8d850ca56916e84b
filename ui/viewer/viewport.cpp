#include "ui/viewer/viewport.h"

#include <utility>

namespace ocellus {

void Viewport::setImage(Shape shape, const ScaleOffset& mapping, const QRectF& extent)
{
    viewTransform_.shape = shape;
    viewTransform_.mapping = mapping;
    if (std::exchange(extent_, extent) != extent)
        fit();
}

void Viewport::resize(QSizeF window)
{
    const std::optional<Camera> before = camera();
    window_ = window;
    aim(before);
}

double Viewport::zoomToFit() const
{
    constexpr double margins = 24;
    return std::min(std::max(window_.width() - margins, 1.0) / extent_.width(),
                    std::max(window_.height() - margins, 1.0) / extent_.height());
}

void Viewport::fit()
{
    if (!extent_.isEmpty())
        place({extent_.center().x(), extent_.center().y(), zoomToFit()});
    staysFitted_ = true;
}

void Viewport::zoomAbout(QPointF anchor, double zoom)
{
    if (extent_.isEmpty())
        return;
    constexpr double closest = 128;
    const QPointF held = inImage(anchor);
    viewTransform_.zoom = std::clamp(zoom, std::min(zoomToFit(), 1.0) / 4, closest);
    moveBy(anchor - viewTransform_.zoom * held - viewTransform_.origin);
}

void Viewport::moveBy(QPointF shift)
{
    // Some of the picture always stays in view, so that it cannot be lost.
    const QRectF area = viewTransform_.area().translated(shift);
    const auto keptInView = [](double start, double length, double room) {
        const double kept = std::min(length, 48.0);
        return std::max(std::min(start, room - kept), kept - length);
    };
    viewTransform_.origin = {keptInView(area.x(), area.width(), window_.width()),
                             keptInView(area.y(), area.height(), window_.height())};
    staysFitted_ = false;
}

std::optional<Camera> Viewport::camera() const
{
    if (staysFitted_)
        return std::nullopt;
    return Camera{inImage(middle()).x(), inImage(middle()).y(), viewTransform_.zoom};
}

void Viewport::aim(const std::optional<Camera>& camera)
{
    if (camera)
        place(*camera);
    else
        fit();
}

void Viewport::place(const Camera& camera)
{
    zoomAbout({}, camera.zoom);
    moveBy(middle() - viewTransform_.zoom * QPointF(camera.x, camera.y) - viewTransform_.origin);
}

} // namespace ocellus
