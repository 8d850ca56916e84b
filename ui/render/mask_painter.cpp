#include "ui/render/mask_painter.h"

#include "ui/render/outline.h"

#include <QPainter>

#include <opencv2/core/mat.hpp>

namespace ocellus::render {
namespace {

/// 1 plus the row that covers each pixel of `area`, or 0. The margin lets outlines that leave the view stay open.
cv::Mat1i rasterise(std::span<const Mask> masks, const QRect& area, double pixelRatio, std::optional<int> slice,
                    const ChordPlacement& place)
{
    cv::Mat1i rows = cv::Mat1i::zeros(area.height(), area.width());
    for (int row = 1; const Mask& mask : masks) {
        for (const Run run : slice ? mask.runsIn(*slice) : mask.runs()) {
            const QRectF placed = place(mask, mask.chordOf(run));
            const QRectF exact = QRectF(pixelRatio * placed.topLeft(), pixelRatio * placed.size()) & QRectF(area);
            const QPoint first = exact.topLeft().toPoint() - area.topLeft();
            const QPoint stop = exact.bottomRight().toPoint() - area.topLeft();
            for (int y = first.y(); y < stop.y(); ++y)
                std::fill(rows[y] + first.x(), rows[y] + stop.x(), row);
        }
        ++row;
    }
    return rows;
}

/// The top left corner of that pixel of the mask.
QPointF cornerOf(const Mask& mask, int x, int y, const ViewTransform& viewTransform)
{
    const ScaleOffset& mapping = mask.mapping();
    return viewTransform.toDevice(mapping.scale * (x - 0.5) + mapping.x, mapping.scale * (y - 0.5) + mapping.y);
}

/// The part of the device that the masks and their halos cover, if they are few. That saves time on a highlight.
QRectF boundsOf(const Table& particles, const ViewTransform& viewTransform)
{
    constexpr std::size_t few = 16;
    if (particles.size() > few)
        return viewTransform.area();
    QRectF bounds;
    for (const Mask& mask : particles.masks()) {
        const Box box = mask.bounds();
        bounds |= QRectF(cornerOf(mask, box.left, box.top, viewTransform),
                         cornerOf(mask, box.right, box.bottom, viewTransform));
    }
    return bounds.adjusted(-2, -2, 2, 2);
}

} // namespace

QColor labelColourOf(const Table& particles, std::size_t row)
{
    // Steps of the golden ratio keep the hues of successive numbers far apart.
    const double number = particles.number(Role::Track, row).value_or(particles.number(Role::Id, row).value_or(0));
    return QColor::fromHsvF(static_cast<float>(std::fmod(number * std::numbers::phi, 1)), 0.85F, 1, 0.25F);
}

void paintMasks(QPainter& painter, const Table& particles, const QRectF& visible, const Appearance& appearance,
                std::optional<int> slice, const ChordPlacement& place)
{
    const LayerStyle style = appearance.styleOf(particles.schema());
    const bool fills = appearance.styleOf(labelLayer).isShown;
    const double pixelRatio = painter.deviceTransform().m11();
    const int width = std::max(static_cast<int>(style.width * pixelRatio), 1);
    const QRect shown = QRectF(pixelRatio * visible.topLeft(), pixelRatio * visible.size()).toAlignedRect();
    QImage canvas(shown.size(), QImage::Format_ARGB32_Premultiplied);
    if (canvas.isNull() || particles.empty() || !style.isShown)
        return;
    const int margin = width + 1;
    const cv::Mat1i rows =
        rasterise(particles.masks(), shown.adjusted(-margin, -margin, margin, margin), pixelRatio, slice, place);
    std::vector<QRgb> colours(particles.size() + 1);
    for (std::size_t row = 0; fills && row < particles.size(); ++row)
        colours[row + 1] = qPremultiply(labelColourOf(particles, row).rgba());

    const QRgb outline = QColor(style.colour).rgba();
    const auto pitch = static_cast<std::ptrdiff_t>(rows.step1());
    for (int y = 0; y < canvas.height(); ++y) {
        auto* pixel = reinterpret_cast<QRgb*>(canvas.scanLine(y));
        for (const int& own : std::span(rows[y + margin] + margin, canvas.width())) {
            const auto differsAt = [at = &own, pitch](std::ptrdiff_t reach) {
                return at[-reach] != *at || at[reach] != *at || at[-reach * pitch] != *at || at[reach * pitch] != *at;
            };
            if (own == 0)
                *pixel++ = differsAt(1) ? haloColour.rgba() : 0;
            else
                *pixel++ = differsAt(1) || differsAt(width) ? outline : colours[own];
        }
    }
    canvas.setDevicePixelRatio(pixelRatio);
    painter.drawImage(QPointF(shown.topLeft()) / pixelRatio, canvas);
}

void paintMasks(QPainter& painter, const Table& particles, const QRectF& visible, const Appearance& appearance,
                const ViewTransform& viewTransform)
{
    const int slice = particles.schema().isVolumetric() ? viewTransform.slice : 0;
    paintMasks(painter, particles, visible & viewTransform.area() & boundsOf(particles, viewTransform), appearance,
               slice, [&](const Mask& mask, const Chord& chord) {
                   return QRectF(cornerOf(mask, chord.left, chord.y, viewTransform),
                                 cornerOf(mask, chord.right, chord.y + 1, viewTransform));
               });
}

} // namespace ocellus::render
