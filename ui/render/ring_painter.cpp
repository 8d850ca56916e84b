#include "ui/render/ring_painter.h"

#include <algorithm>
#include <cmath>

namespace ocellus::render {
namespace {

/// `weight` is from 0 to 256.
QRgb blendedOver(QRgb under, QRgb over, unsigned weight)
{
    const auto mixed = [&](QRgb channels) {
        return ((over & channels) * weight + (under & channels) * (256 - weight) + (channels & 0x808080)) >> 8U &
               channels;
    };
    return 0xFF000000 | mixed(0xFF00FF) | mixed(0x00FF00);
}

} // namespace

void paintRing(QImage& canvas, const QRect& clip, QPointF centre, double radius, double width, QRgb colour)
{
    const QRect area = clip & canvas.rect();
    const auto inner = static_cast<float>(radius - width / 2);
    const auto outer = static_cast<float>(radius + width / 2);
    const auto fromCentre = static_cast<float>(0.5 - centre.x());
    const float opacity = 256.0F * static_cast<float>(qAlpha(colour)) / 255;
    // The first pixel whose centre lies beyond the position.
    const auto pixelAfter = [](double position, int first, int last) {
        return static_cast<int>(std::clamp<double>(position + 0.5, first, last + 1));
    };
    const int bottom = pixelAfter(centre.y() + outer + 0.5, area.top(), area.bottom());
    for (int y = pixelAfter(centre.y() - outer - 0.5, area.top(), area.bottom()); y < bottom; ++y) {
        auto* row = reinterpret_cast<QRgb*>(canvas.scanLine(y));
        const double down = y + 0.5 - centre.y();
        const auto downSquared = static_cast<float>(down * down);
        const auto halfChord = [down](double reach) {
            return reach > std::abs(down) ? std::sqrt(reach * reach - down * down) : 0;
        };
        const double near = halfChord(inner - 0.5);
        const double far = halfChord(outer + 0.5);
        for (const auto& [from, to] : {std::pair(-far, -near), std::pair(near, far)}) {
            const int right = pixelAfter(centre.x() + to, area.left(), area.right());
            for (int x = pixelAfter(centre.x() + from, area.left(), area.right()); x < right; ++x) {
                const float across = static_cast<float>(x) + fromCentre;
                const float distance = std::sqrt(across * across + downSquared);
                const float coverage = std::min(distance + 0.5F, outer) - std::max(distance - 0.5F, inner);
                row[x] = blendedOver(row[x], colour, static_cast<int>(std::max(coverage * opacity + 0.5F, 0.0F)));
            }
        }
    }
}

} // namespace ocellus::render
