#pragma once

#include <QRawFont>

class QPainter;

namespace ocellus {

/// Draws many numbers at once. They need no shaping, which is most of the time that Qt takes over a text.
class NumberPainter {
public:
    explicit NumberPainter(const QFont& font) : font_(QRawFont::fromFont(font)) {}

    qreal widthOf(const QString& number) const;
    void add(const QString& number, QPointF startOfBaseline);

    /// Those that were added since the last call.
    void paint(QPainter& painter, const QColor& colour);

private:
    QRawFont font_;
    QList<quint32> glyphs_;
    QList<QPointF> positions_;
};

} // namespace ocellus
