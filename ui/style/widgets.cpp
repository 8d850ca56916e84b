#include "ui/style/widgets.h"

#include "ui/style/icons.h"

#include <QStyle>
#include <QToolButton>

#include <array>

namespace ocellus {

void setRole(QWidget& widget, Role role)
{
    constexpr std::array names{"", "dim", "heading", "title", "problem", "card", "canvas", "notice", "alert"};
    widget.setProperty("role", names.at(static_cast<std::size_t>(role)));
    restyle(widget);
}

void restyle(QWidget& widget)
{
    if (!widget.testAttribute(Qt::WA_WState_Polished))
        return;
    widget.style()->unpolish(&widget);
    widget.style()->polish(&widget);
}

QLabel* makeLabel(const QString& text, Role role)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    setRole(*label, role);
    return label;
}

QLabel* makeParagraph(const QString& text, Role role)
{
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // One long word, such as a path, must not widen the window.
    return label;
}

QToolButton* makeIconButton(const QString& icon, const QString& purpose)
{
    auto* button = new QToolButton;
    button->setIcon(lineIcon(icon));
    button->setToolTip(purpose);
    button->setAccessibleName(purpose);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QString plainToolTip(const QString& text)
{
    return "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString describeDuration(double milliseconds)
{
    const auto inUnit = [](double value, const char* unit) { return QString::number(value, 'g', 3) + " " + unit; };
    if (milliseconds < 0.9995)
        return inUnit(1000 * milliseconds, "µs");
    return milliseconds < 999.5 ? inUnit(milliseconds, "ms") : inUnit(milliseconds / 1000, "s");
}

} // namespace ocellus
