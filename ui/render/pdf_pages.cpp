#include "ui/render/pdf_pages.h"

namespace ocellus::render {
namespace {

constexpr double bottom = 786;
constexpr TextStyle body{9};
constexpr double leading = 1.45;

} // namespace

PdfPages::PdfPages(QIODevice& device, const QString& title, const QString& creator)
    : writer_(&device), title_(creator + "  ·  " + title)
{
    constexpr int pointsPerInch = 72;
    constexpr int dotsPerPoint = 10;
    writer_.setTitle(title);
    writer_.setCreator(creator);
    writer_.setResolution(pointsPerInch * dotsPerPoint);
    writer_.setPageLayout({QPageSize(QPageSize::A4), QPageLayout::Portrait, {}});
    painter_.begin(&writer_);
    painter_.setRenderHint(QPainter::LosslessImageRendering);
    painter_.scale(dotsPerPoint, dotsPerPoint);
    paintFooter();
}

QRectF PdfPages::reserve(double height)
{
    if (top_ + height > bottom)
        newPage();
    top_ += height;
    return {margin, top_ - height, width, height};
}

void PdfPages::newPage()
{
    writer_.newPage();
    ++number_;
    top_ = margin;
    paintFooter();
}

void PdfPages::paintFooter()
{
    constexpr TextStyle small{7};
    const QRectF footer(margin, bottom + 16, width, 10);
    painter_.setPen(grey);
    small.paint(painter_, footer, Qt::AlignLeft, small.wrap(title_, width - 30).front());
    small.paint(painter_, footer, Qt::AlignRight, QString::number(number_));
}

void PdfPages::addHeading(const QString& text, double roomBelow)
{
    constexpr double ownHeight = 38;
    if (top_ + ownHeight + roomBelow > bottom)
        newPage();
    skip(top_ > margin ? 16 : 0);
    addText(text, {12, QFont::DemiBold});
    skip(4);
}

void PdfPages::addText(const QString& text, const TextStyle& textStyle, const QColor& colour)
{
    for (const QString& line : textStyle.wrap(text, width)) {
        const QRectF box = reserve(leading * textStyle.size);
        painter_.setPen(colour);
        textStyle.paint(painter_, box, Qt::AlignLeft, line);
    }
}

void PdfPages::addEntry(const QString& name, const QString& text)
{
    constexpr double indent = 115;
    QString label = name;
    for (const QString& line : body.wrap(text, width - indent)) {
        const QRectF box = reserve(leading * body.size);
        painter_.setPen(grey);
        body.paint(painter_, box, Qt::AlignLeft, std::exchange(label, {}));
        painter_.setPen(Qt::black);
        body.paint(painter_, box.adjusted(indent, 0, 0, 0), Qt::AlignLeft, line);
    }
    skip(3);
}

void PdfPages::addRow(const QStringList& cells, bool isHeader)
{
    constexpr double numberWidth = 44;
    constexpr TextStyle textStyle{8};
    const QRectF box = reserve(14);
    const double textWidth = width - numberWidth * static_cast<double>(cells.size() - 1);
    QString text = cells.front();
    while (textStyle.widthOf(text) > textWidth)
        text = "…" + text.mid(2);
    painter_.setPen(isHeader ? grey : Qt::black);
    textStyle.paint(painter_, box, Qt::AlignVCenter, text);
    for (int i = 1; i < cells.size(); ++i)
        textStyle.paint(painter_, {box.left(), box.top(), textWidth + i * numberWidth, box.height()},
                        Qt::AlignRight | Qt::AlignVCenter, cells[i]);
    painter_.setPen(QPen(isHeader ? grey : faint, 0.4));
    painter_.drawLine(box.bottomLeft(), box.bottomRight());
}

} // namespace ocellus::render
