#pragma once

#include <QFont>
#include <QRectF>

class QPainter;

namespace ocellus::render {

inline QString toText(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// A font with a fractional size, for drawing and measuring text. Needs a QGuiApplication.
struct TextStyle {
    double size = 12; ///< In the painter's units
    QFont::Weight weight = QFont::Normal;
    bool isMonospace = false;

    /// Draws plain text (never HTML) with the painter's pen. `flags` are those of QPainter::drawText.
    void paint(QPainter& painter, const QRectF& box, int flags, const QString& text) const;

    double widthOf(const QString& text) const;

    /// Wraps the text to `width`, between words where possible.
    QStringList wrap(const QString& text, double width) const;
};

/// Adds the fonts in the folder "fonts" beside the program, where the package for Windows has them.
void addBundledFonts();

} // namespace ocellus::render
