#include "ui/panels/viewer/pixel_grid.h"

#include "ui/widgets/number_painter.h"

#include <QPainter>

namespace ocellus::panels {
namespace {

void paintValues(QPainter& painter, const Image& image, const render::DisplayMapping& displayMapping,
                 const render::ViewTransform& viewTransform, const QRect& part)
{
    const int channels = image.shape().channels;
    const Image values = image.cropped({part.left(), part.top(), part.right() + 1, part.bottom() + 1});
    const QImage background = render::render(values, displayMapping);
    const int digits = image.type() == SampleType::Float32 ? 4 : 5;
    const QFontMetrics metrics = painter.fontMetrics();
    widgets::NumberPainter onLight(painter.font());
    widgets::NumberPainter onDark(painter.font());
    for (int y = 0; y < part.height(); ++y) {
        for (int x = 0; x < part.width(); ++x) {
            widgets::NumberPainter& numbers = qGray(background.pixel(x, y)) > 127 ? onLight : onDark;
            const QPointF middle =
                viewTransform.origin + viewTransform.zoom * QPointF(part.left() + x + 0.5, part.top() + y + 0.5);
            for (int channel = 0; channel < channels; ++channel) {
                const QString number = QString::number(values.at(x, y, channel), 'g', digits);
                numbers.add(number, middle + QPointF(-numbers.widthOf(number) / 2,
                                                     (channel - channels / 2.0) * metrics.height() + metrics.ascent()));
            }
        }
    }
    onLight.paint(painter, Qt::black);
    onDark.paint(painter, Qt::white);
}

} // namespace

void paintPixelGrid(QPainter& painter, const Image& image, const render::DisplayMapping& displayMapping,
                    const render::ViewTransform& viewTransform, const QRectF& visible)
{
    constexpr double minGridZoom = 12;
    const QRectF shown = visible & viewTransform.area();
    const QRect part =
        QRectF((shown.topLeft() - viewTransform.origin) / viewTransform.zoom, shown.size() / viewTransform.zoom)
            .toAlignedRect() &
        QRect(0, 0, image.shape().width, image.shape().height);
    if (viewTransform.zoom < minGridZoom || shown.isEmpty() || part.isEmpty())
        return;

    const QColor line(128, 128, 128, 90);
    for (int x = part.left(); x <= part.right(); ++x)
        painter.fillRect(QRectF(viewTransform.origin.x() + x * viewTransform.zoom, shown.top(), 1, shown.height()),
                         line);
    for (int y = part.top(); y <= part.bottom(); ++y)
        painter.fillRect(QRectF(shown.left(), viewTransform.origin.y() + y * viewTransform.zoom, shown.width(), 1),
                         line);

    painter.save();
    QFont small = painter.font();
    small.setPixelSize(10);
    painter.setFont(small);
    const QString widest =
        std::array{"8888", "888888", "-8.888e-08"}.at(static_cast<std::size_t>(deviceTypeOf(image.type())));
    if (viewTransform.zoom >= std::max(painter.fontMetrics().horizontalAdvance(widest),
                                       (image.shape().channels + 1) * painter.fontMetrics().height()))
        paintValues(painter, image, displayMapping, viewTransform, part);
    painter.restore();
}

} // namespace ocellus::panels
