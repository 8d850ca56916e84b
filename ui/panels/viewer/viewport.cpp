#include "ui/panels/viewer/viewport.h"

#include <utility>

namespace ocellus::panels {

void Viewport::setImage(const FrameResult& result, const QRectF& extent)
{
    viewTransform_ = render::ViewTransform::of(result, viewTransform_.origin, viewTransform_.zoom);
    if (std::exchange(extent_, extent) != extent)
        fit();
}

void Viewport::resize(QSizeF window)
{
    const std::optional<document::Camera> before = camera();
    window_ = window;
    setCamera(before);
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
        centreOn({extent_.center().x(), extent_.center().y(), zoomToFit()});
    staysFitted_ = true;
}

void Viewport::zoomAbout(QPointF anchor, double zoom)
{
    if (extent_.isEmpty())
        return;
    constexpr double maxZoom = 128;
    const QPointF imageAnchor = toImage(anchor);
    viewTransform_.zoom = std::clamp(zoom, std::min(zoomToFit(), 1.0) / 4, maxZoom);
    moveBy(anchor - viewTransform_.zoom * imageAnchor - viewTransform_.origin);
}

void Viewport::moveBy(QPointF shift)
{
    // Always keep part of the image in view, so that the user cannot lose it.
    const QRectF area = viewTransform_.area().translated(shift);
    const auto keptInView = [](double start, double length, double room) {
        const double kept = std::min(length, 48.0);
        return std::max(std::min(start, room - kept), kept - length);
    };
    viewTransform_.origin = {keptInView(area.x(), area.width(), window_.width()),
                             keptInView(area.y(), area.height(), window_.height())};
    staysFitted_ = false;
}

std::optional<document::Camera> Viewport::camera() const
{
    if (staysFitted_)
        return std::nullopt;
    return document::Camera{toImage(middle()).x(), toImage(middle()).y(), viewTransform_.zoom};
}

void Viewport::setCamera(const std::optional<document::Camera>& camera)
{
    if (camera)
        centreOn(*camera);
    else
        fit();
}

void Viewport::centreOn(const document::Camera& camera)
{
    zoomAbout({}, camera.zoom);
    moveBy(middle() - viewTransform_.zoom * QPointF(camera.x, camera.y) - viewTransform_.origin);
}

} // namespace ocellus::panels
