#pragma once

#include <QLabel>

class QScrollArea;
class QToolButton;
class QVBoxLayout;

namespace ocellus::widgets {

/// A widget's style class, which resources/style.qss selects on.
enum class Role { Plain, Dim, Heading, Title, Problem, Card, Canvas, Notice, Alert };

void setRole(QWidget& widget, Role role);

/// Reapplies the style sheet after a dynamic property has changed.
void repolish(QWidget& widget);

/// A plain-text label. By default, QLabel would parse a file name that looks like HTML.
QLabel* makeLabel(const QString& text = {}, Role role = Role::Plain);

/// A plain-text label with word wrap.
QLabel* makeWrappedLabel(const QString& text = {}, Role role = Role::Plain);

/// Styles the frame as a card with a heading, and returns the layout for its content.
QVBoxLayout* layOutCard(QFrame& card, const QString& heading);

/// Fills the area with a column of cards that scrolls only vertically.
void stackCards(QScrollArea& area, const QList<QWidget*>& cards);

/// `purpose` is its tooltip and its accessible name.
QToolButton* makeIconButton(const QString& icon, const QString& purpose);

/// A flat button that triggers the action, with the tooltip of setActionToolTip().
QToolButton* makeButton(QAction* action, Qt::ToolButtonStyle style, const QString& help = {});

/// Sets the tooltip to `help`, or else the action's name, followed by the shortcut.
void setActionToolTip(QAction& action, const QString& help = {});

/// One-line label that elides its text with "…" rather than widen the layout. The tooltip has the full text.
class ElidedLabel : public QLabel {
public:
    ElidedLabel();
    void setFullText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// The monospace font for source code and assembly.
QFont codeFont();

/// Escapes text for a tooltip, which Qt would otherwise parse if it looks like HTML.
QString plainToolTip(const QString& text);

/// Three significant digits in a suitable unit, as in "41 µs".
QString describeDuration(double milliseconds);

} // namespace ocellus::widgets
