#pragma once

#include "ui/workspace/preview.h"

#include <QBitArray>

class QPainter;

namespace ocellus {

/// Paints a pyramid from the level that suits the zoom. A tile is coloured only when it first comes into view, so the
/// work goes with the size of the window and not with that of the picture.
class TiledImage {
public:
    /// `pyramid` may be null.
    void set(std::shared_ptr<const Pyramid> pyramid, const Appearance& appearance);

    const DisplayMapping& displayMapping() const { return displayMapping_; }

    /// `area` is where the whole picture lies.
    void paint(QPainter& painter, const QRectF& area, const QRectF& visible);

private:
    struct Level {
        QImage canvas; ///< Its pages take no memory until their tiles are coloured
        QBitArray isColoured;
    };

    const QImage& colour(std::size_t level, const QRect& part);

    std::shared_ptr<const Pyramid> pyramid_;
    DisplayMapping displayMapping_;
    std::vector<Level> levels_;
};

} // namespace ocellus
