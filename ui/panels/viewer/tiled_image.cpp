#include "ui/panels/viewer/tiled_image.h"

#include <QPainter>

#include <cmath>

namespace ocellus::panels {

void TiledImage::set(std::shared_ptr<const controllers::Pyramid> pyramid, const Appearance& appearance)
{
    const render::DisplayMapping displayMapping =
        pyramid ? render::DisplayMapping::of(pyramid->intensityStats, appearance) : render::DisplayMapping();
    if (pyramid == pyramid_ && displayMapping == displayMapping_)
        return;
    pyramid_ = std::move(pyramid);
    displayMapping_ = displayMapping;
    levels_.resize(pyramid_ ? pyramid_->levels.size() : 0);
    for (Level& level : levels_)
        level.isRendered.clear();
}

const QImage& TiledImage::renderTiles(std::size_t level, const QRect& part)
{
    constexpr int side = 128;
    const Image& values = pyramid_->levels[level];
    const Size size = values.shape().size();
    const int across = ceilDiv(size.width, side);
    auto& [canvas, isRendered] = levels_[level];
    if (canvas.size() != QSize(size.width, size.height))
        canvas = QImage(size.width, size.height, QImage::Format_RGB32);
    isRendered.resize(across * ceilDiv(size.height, side));
    std::vector<Box> newTiles;
    for (int row = part.top() / side; row <= part.bottom() / side && !canvas.isNull(); ++row) {
        for (int column = part.left() / side; column <= part.right() / side; ++column) {
            if (isRendered.testBit(row * across + column))
                continue;
            isRendered.setBit(row * across + column);
            newTiles.push_back(Box::of({side, side}).translated(column * side, row * side).intersected(Box::of(size)));
        }
    }
    render::render(values, displayMapping_, newTiles, canvas);
    return canvas;
}

void TiledImage::paint(QPainter& painter, const QRectF& area, const QRectF& visible)
{
    if (!pyramid_)
        return;
    // Prefer magnifying a level slightly to shrinking the next finer one, which has four times the pixels.
    constexpr double maxMagnification = 1.2;
    const double zoom = painter.device()->devicePixelRatioF() * area.width() / pyramid_->levels.front().shape().width;
    const int level =
        std::clamp(static_cast<int>(std::log2(maxMagnification / zoom)), 0, static_cast<int>(levels_.size()) - 1);
    const Size size = pyramid_->levels[level].shape().size();

    const QTransform toView(area.width() / size.width, 0, 0, area.height() / size.height, area.x(), area.y());
    const QRect part = toView.inverted().mapRect(visible).toAlignedRect() & QRect(0, 0, size.width, size.height);
    if (part.isEmpty())
        return;
    // At high zoom, show pixels as sharp squares.
    constexpr double minSharpZoom = 2;
    painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom < minSharpZoom && zoom != 1);
    painter.drawImage(toView.mapRect(QRectF(part)), renderTiles(level, part), part);
}

} // namespace ocellus::panels
