#include "ui/panels/viewer/match_painter.h"

#include "engine/ops/match/object_match.h"

#include <QPainter>

namespace ocellus::panels {

QRectF referenceRect(QSize reference, Shape image)
{
    const QSizeF size = QSizeF(reference).scaled(0.45 * image.width, 0.8 * image.height, Qt::KeepAspectRatio);
    const double gap = 0.02 * image.width;
    return {QPointF(-gap - size.width(), (image.height - size.height()) / 2), size};
}

void paintMatches(QPainter& painter, const controllers::Preview& preview, const render::ViewTransform& viewTransform,
                  const Appearance& appearance)
{
    const QRectF beside = referenceRect(preview.referenceImage.size(), viewTransform.shape);
    const render::ViewTransform reference{{preview.referenceImage.width(), preview.referenceImage.height()},
                                          viewTransform.origin + viewTransform.zoom * beside.topLeft(),
                                          viewTransform.zoom * beside.width() / preview.referenceImage.width()};
    painter.save();
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing);
    painter.drawImage(reference.area(), preview.referenceImage);
    painter.setPen(QPen(QColor(appearance.styleOf(ops::objectSchema).colour), 1.5));
    painter.drawRect(reference.area());

    // More lines would merge into a solid band. The matches are sorted best first.
    constexpr std::size_t maxLines = 40;
    painter.setPen(QPen(QColor(appearance.styleOf(trackLayer).colour), 1));
    painter.setOpacity(0.75);
    const Table* objects = preview.result.detections.find(ops::objectSchema);
    for (std::size_t row = 0; objects && row < objects->size(); ++row) {
        const std::vector<double> matches = objects->find(Role::Matches)->numbers(row);
        for (std::size_t i = 0; i < std::min(matches.size(), 4 * maxLines); i += 4) {
            const QLineF line(reference.toDevice(matches[i], matches[i + 1]),
                              viewTransform.toDevice(matches[i + 2], matches[i + 3]));
            painter.drawLine(line);
            painter.drawEllipse(line.p1(), 2, 2);
            painter.drawEllipse(line.p2(), 2, 2);
        }
    }
    painter.restore();
}

} // namespace ocellus::panels
