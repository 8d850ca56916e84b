#pragma once

#include <QFont>
#include <QRectF>

class QPainter;

// These need a QGuiApplication, for its fonts.

namespace ocellus {

struct TextStyle {
    double size = 12; ///< In the painter's units
    QFont::Weight weight = QFont::Normal;
    bool isMonospace = false;

    /// In the painter's pen, and never taken for HTML. `flags` are those of QPainter::drawText.
    void paint(QPainter& painter, const QRectF& box, int flags, const QString& text) const;

    double widthOf(const QString& text) const;

    /// Broken between words where that can be done.
    QStringList wrap(const QString& text, double width) const;
};

} // namespace ocellus
