#include "ui/viewer/match_painter.h"

#include <QPainter>

namespace ocellus {

QRectF placeBeside(QSize reference, Shape picture)
{
    const QSizeF size = QSizeF(reference).scaled(0.45 * picture.width, 0.8 * picture.height, Qt::KeepAspectRatio);
    const double gap = 0.02 * picture.width;
    return {QPointF(-gap - size.width(), (picture.height - size.height()) / 2), size};
}

void paintMatches(QPainter& painter, const Preview& preview, const Placement& placement, const Appearance& appearance)
{
    const QRectF beside = placeBeside(preview.sought.size(), placement.shape);
    const Placement reference{{preview.sought.width(), preview.sought.height()},
                              placement.origin + placement.zoom * beside.topLeft(),
                              placement.zoom * beside.width() / preview.sought.width()};
    painter.save();
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(reference.area(), preview.sought);
    painter.setPen(QPen(QColor(appearance[Layer::Objects].colour), 1.5));
    painter.drawRect(reference.area());

    // More would be one solid band. The surest come first.
    constexpr std::size_t mostLines = 40;
    painter.setPen(QPen(QColor(appearance[Layer::Lines].colour), 1));
    painter.setOpacity(0.75);
    for (const Object& object : preview.result.findings.objects.value_or(std::vector<Object>())) {
        for (const auto& [from, to] : std::span(object.matches).first(std::min(object.matches.size(), mostLines))) {
            const QLineF line(reference.place(from.x, from.y), placement.place(to.x, to.y));
            painter.drawLine(line);
            painter.drawEllipse(line.p1(), 2, 2);
            painter.drawEllipse(line.p2(), 2, 2);
        }
    }
    painter.restore();
}

} // namespace ocellus
