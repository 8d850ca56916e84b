#pragma once

#include "ui/render/text_style.h"

#include <QPainter>
#include <QPdfWriter>

namespace ocellus::render {

/// Lays out A4 PDF pages from top to bottom, in points. The destructor completes the file.
class PdfPages {
public:
    static constexpr double width = 495;

    /// `title` also appears in each page's footer.
    PdfPages(QIODevice& device, const QString& title, const QString& creator);

    QPainter& painter() { return painter_; }

    /// Of the current page, counting from 1.
    int number() const { return number_; }

    /// Reserves the next area of this height, on a new page if needed.
    QRectF reserve(double height);
    /// Leaves a vertical gap.
    void skip(double height) { top_ += height; }
    void newPage();

    /// It starts a new page unless there is that much room below it.
    void addHeading(const QString& text, double roomBelow = 40);
    void addText(const QString& text, const TextStyle& textStyle, const QColor& colour = Qt::black);

    /// Adds a name on the left with its text beside it.
    void addEntry(const QString& name, const QString& text);

    /// Adds a table row. The first cell is text, elided at its start if too long. The others are numbers.
    void addRow(const QStringList& cells, bool isHeader);

    static constexpr QColor grey{0x55, 0x55, 0x55}, faint{0xCC, 0xCC, 0xCC};

private:
    static constexpr double margin = 50;

    void paintFooter();

    QPdfWriter writer_;
    QPainter painter_;
    QString title_;
    int number_ = 1;
    double top_ = margin;
};

} // namespace ocellus::render
