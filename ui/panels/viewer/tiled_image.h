#pragma once

#include "ui/controllers/preview.h"

#include <QBitArray>

class QPainter;

namespace ocellus::panels {

/// Paints an image pyramid, using the level that suits the zoom. Each tile is converted to RGB when it first becomes
/// visible, so the cost depends on the size of the window, not of the image.
class TiledImage {
public:
    /// `pyramid` may be null.
    void set(std::shared_ptr<const controllers::Pyramid> pyramid, const Appearance& appearance);

    const render::DisplayMapping& displayMapping() const { return displayMapping_; }

    /// `area` is the rectangle of the whole image, in the painter's coordinates.
    void paint(QPainter& painter, const QRectF& area, const QRectF& visible);

private:
    struct Level {
        QImage canvas; ///< Its pages use no physical memory until their tiles are rendered
        QBitArray isRendered;
    };

    const QImage& renderTiles(std::size_t level, const QRect& part);

    std::shared_ptr<const controllers::Pyramid> pyramid_;
    render::DisplayMapping displayMapping_;
    std::vector<Level> levels_;
};

} // namespace ocellus::panels
