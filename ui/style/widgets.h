#pragma once

#include <QLabel>

class QScrollArea;
class QToolButton;
class QVBoxLayout;

namespace ocellus {

/// What a widget is for, which resources/style.qss turns into a look.
enum class Role { Plain, Dim, Heading, Title, Problem, Card, Canvas, Notice, Alert };

void setRole(QWidget& widget, Role role);

/// Makes the style sheet look at the widget's properties again.
void repolish(QWidget& widget);

/// A label that never takes its text for HTML, as a plain QLabel would with a file's name.
QLabel* makeLabel(const QString& text = {}, Role role = Role::Plain);

/// The same, wrapped over as many lines as it needs.
QLabel* makeWrappedLabel(const QString& text = {}, Role role = Role::Plain);

/// Makes the frame a card, and returns the layout for what goes under its heading.
QVBoxLayout* layOutCard(QFrame& card, const QString& heading);

/// Fills the area with a column of cards, which scrolls up and down only.
void stackCards(QScrollArea& area, const QList<QWidget*>& cards);

/// `purpose` is its tooltip and its accessible name.
QToolButton* makeIconButton(const QString& icon, const QString& purpose);

/// A flat button that stands for the action. Its tooltip gives `help`, or else the action's name, and the shortcut.
QToolButton* makeButton(QAction* action, Qt::ToolButtonStyle style, const QString& help = {});

/// The same for an action that is shown in a tool bar.
void setActionToolTip(QAction& action, const QString& help = {});

/// One line that gives way to its neighbours, and ends in "…" if it must. Its tooltip has the whole text.
class ElidedLabel : public QLabel {
public:
    ElidedLabel();
    void setFullText(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// Of even width, for source and assembly.
QFont codeFont();

/// Tooltips are always taken for HTML if they look like it.
QString plainToolTip(const QString& text);

/// To three digits in the unit that suits, as in "41 µs".
QString describeDuration(double milliseconds);

} // namespace ocellus
