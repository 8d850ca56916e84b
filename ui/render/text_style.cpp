#include "ui/render/text_style.h"

#include <QCoreApplication>
#include <QDir>
#include <QFontDatabase>
#include <QPainter>
#include <QTextLayout>

namespace ocellus::render {
namespace {

/// QFont's pixel size is an integer, so text is laid out at this size and then scaled.
constexpr int layoutSize = 100;

QFont fontOf(const TextStyle& textStyle)
{
    QFont font(textStyle.isMonospace ? QStringList{"DejaVu Sans Mono"} : QStringList{"Inter", "DejaVu Sans"});
    // Inter swaps "=", "(" and "-" beside digits for glyphs with no code point, which a PDF's text would then lack.
    constexpr auto strategy = static_cast<QFont::StyleStrategy>(QFont::NoSubpixelAntialias | QFont::PreferNoShaping);
    font.setStyleHint(textStyle.isMonospace ? QFont::Monospace : QFont::SansSerif, strategy);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setPixelSize(layoutSize);
    font.setWeight(textStyle.weight);
    return font;
}

} // namespace

void TextStyle::paint(QPainter& painter, const QRectF& box, int flags, const QString& text) const
{
    const double scale = size / layoutSize;
    painter.save();
    painter.translate(box.topLeft());
    painter.scale(scale, scale);
    painter.setFont(fontOf(*this));
    painter.drawText(QRectF({}, box.size() / scale), flags | Qt::TextDontClip, text);
    painter.restore();
}

double TextStyle::widthOf(const QString& text) const
{
    return QFontMetricsF(fontOf(*this)).horizontalAdvance(text) * size / layoutSize;
}

QStringList TextStyle::wrap(const QString& text, double width) const
{
    QTextLayout layout(QString(text).replace('\n', ' '), fontOf(*this));
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width * layoutSize / size);
        lines << layout.text().mid(line.textStart(), line.textLength());
    }
    layout.endLayout();
    return lines;
}

void addBundledFonts()
{
    for (const QFileInfo& file : QDir(QCoreApplication::applicationDirPath() + "/fonts").entryInfoList(QDir::Files))
        QFontDatabase::addApplicationFont(file.filePath());
}

} // namespace ocellus::render
