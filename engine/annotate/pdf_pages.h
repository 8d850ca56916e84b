#pragma once

#include "engine/annotate/text_style.h"

#include <QPainter>
#include <QPdfWriter>

namespace ocellus {

/// A4 pages that are filled from the top, in points. The file is complete once this is gone.
class PdfPages {
public:
    static constexpr double width = 495;

    /// `title` also stands at the foot of each page.
    PdfPages(QIODevice& device, const QString& title, const QString& creator);

    QPainter& painter() { return painter_; }

    /// The next room of that height, on a new page if need be.
    QRectF take(double height);
    void skip(double height) { top_ += height; }
    void turn();

    void addHeading(const QString& text);
    void addText(const QString& text, const TextStyle& textStyle, const QColor& colour = Qt::black);

    /// A name on the left, and its text beside it.
    void addEntry(const QString& name, const QString& text);

    /// The first cell is text, which is cut short at its start if it must be. The others are numbers.
    void addRow(const QStringList& cells, bool isHeader);

    static constexpr QColor grey{0x55, 0x55, 0x55}, faint{0xCC, 0xCC, 0xCC};

private:
    void paintFoot();

    QPdfWriter writer_;
    QPainter painter_;
    QString title_;
    int number_ = 1;
    double top_;
};

} // namespace ocellus
