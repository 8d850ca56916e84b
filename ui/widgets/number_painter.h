#pragma once

#include <QRawFont>

class QPainter;

namespace ocellus::widgets {

/// Draws many numbers as one glyph run. This skips text shaping, which is most of the cost of QPainter::drawText().
class NumberPainter {
public:
    explicit NumberPainter(const QFont& font) : font_(QRawFont::fromFont(font)) {}

    qreal widthOf(const QString& number) const;
    void add(const QString& number, QPointF startOfBaseline);

    /// Draws the numbers added since the last call.
    void paint(QPainter& painter, const QColor& colour);

private:
    QRawFont font_;
    QList<quint32> glyphs_;
    QList<QPointF> positions_;
};

} // namespace ocellus::widgets
