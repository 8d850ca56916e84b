#include "ui/viewer/tiled_image.h"

#include <QPainter>

#include <cmath>

namespace ocellus {

void TiledImage::set(std::shared_ptr<const Pyramid> pyramid, const Appearance& appearance)
{
    const DisplayMapping displayMapping =
        pyramid ? DisplayMapping::of(pyramid->intensityStats, appearance) : DisplayMapping();
    if (pyramid == pyramid_ && displayMapping == displayMapping_)
        return;
    pyramid_ = std::move(pyramid);
    displayMapping_ = displayMapping;
    levels_.resize(pyramid_ ? pyramid_->levels.size() : 0);
    for (Level& level : levels_)
        level.isColoured.clear();
}

const QImage& TiledImage::colour(std::size_t level, const QRect& part)
{
    constexpr int side = 128;
    const Image& values = pyramid_->levels[level];
    const Size size = values.shape().size();
    const int across = ceilDiv(size.width, side);
    auto& [canvas, isColoured] = levels_[level];
    if (canvas.size() != QSize(size.width, size.height))
        canvas = QImage(size.width, size.height, QImage::Format_RGB32);
    isColoured.resize(across * ceilDiv(size.height, side));
    std::vector<Box> fresh;
    for (int row = part.top() / side; row <= part.bottom() / side && !canvas.isNull(); ++row) {
        for (int column = part.left() / side; column <= part.right() / side; ++column) {
            if (isColoured.testBit(row * across + column))
                continue;
            isColoured.setBit(row * across + column);
            fresh.push_back(Box::of({side, side}).translated(column * side, row * side).intersected(Box::of(size)));
        }
    }
    render(values, displayMapping_, fresh, canvas);
    return canvas;
}

void TiledImage::paint(QPainter& painter, const QRectF& area, const QRectF& visible)
{
    if (!pyramid_)
        return;
    // A level is enlarged a little rather than the next one, with four times its pixels, shrunk by nearly half.
    constexpr double maxMagnification = 1.2;
    const double zoom = painter.device()->devicePixelRatioF() * area.width() / pyramid_->levels.front().shape().width;
    const int level =
        std::clamp(static_cast<int>(std::log2(maxMagnification / zoom)), 0, static_cast<int>(levels_.size()) - 1);
    const Size size = pyramid_->levels[level].shape().size();

    const QTransform toView(area.width() / size.width, 0, 0, area.height() / size.height, area.x(), area.y());
    const QRect part = toView.inverted().mapRect(visible).toAlignedRect() & QRect(0, 0, size.width, size.height);
    if (part.isEmpty())
        return;
    // Close up, pixels show as squares.
    constexpr double sharpFrom = 2;
    painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom < sharpFrom && zoom != 1);
    painter.drawImage(toView.mapRect(QRectF(part)), colour(level, part), part);
}

} // namespace ocellus
