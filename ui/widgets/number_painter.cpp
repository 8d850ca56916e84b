#include "ui/widgets/number_painter.h"

#include <QGlyphRun>
#include <QPainter>

#include <numeric>

namespace ocellus::widgets {

qreal NumberPainter::widthOf(const QString& number) const
{
    const QList<QPointF> advances = font_.advancesForGlyphIndexes(font_.glyphIndexesForString(number));
    return std::reduce(advances.begin(), advances.end()).x();
}

void NumberPainter::add(const QString& number, QPointF startOfBaseline)
{
    const QList<quint32> glyphs = font_.glyphIndexesForString(number);
    glyphs_ += glyphs;
    for (const QPointF advance : font_.advancesForGlyphIndexes(glyphs))
        positions_ += std::exchange(startOfBaseline, startOfBaseline + advance);
}

void NumberPainter::paint(QPainter& painter, const QColor& colour)
{
    QGlyphRun run;
    run.setRawFont(font_);
    run.setGlyphIndexes(std::exchange(glyphs_, {}));
    run.setPositions(std::exchange(positions_, {}));
    painter.setPen(colour);
    painter.drawGlyphRun({}, run);
}

} // namespace ocellus::widgets
