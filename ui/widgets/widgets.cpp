#include "ui/widgets/widgets.h"

#include "ui/widgets/icons.h"

#include <QAction>
#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>
#include <QToolButton>
#include <QVBoxLayout>

#include <array>

namespace ocellus::widgets {

void setRole(QWidget& widget, Role role)
{
    constexpr std::array names{"", "dim", "heading", "title", "problem", "card", "canvas", "notice", "alert"};
    widget.setProperty("role", names.at(static_cast<std::size_t>(role)));
    repolish(widget);
}

void repolish(QWidget& widget)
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

QLabel* makeWrappedLabel(const QString& text, Role role)
{
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // One long word, such as a path, must not widen the window.
    return label;
}

QVBoxLayout* layOutCard(QFrame& card, const QString& heading)
{
    setRole(card, Role::Card);
    auto* layout = new QVBoxLayout(&card);
    layout->setContentsMargins(10, 9, 10, 10);
    layout->addWidget(makeLabel(heading, Role::Heading));
    return layout;
}

void stackCards(QScrollArea& area, const QList<QWidget*>& cards)
{
    area.setWidgetResizable(true);
    area.setFocusPolicy(Qt::NoFocus);
    area.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 4, 8, 8);
    layout->setSpacing(8);
    for (QWidget* card : cards)
        layout->addWidget(card);
    layout->addStretch();
    area.setWidget(content);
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

void setActionToolTip(QAction& action, const QString& help)
{
    const QString text = help.isEmpty() ? action.iconText() : help;
    const QString keys = action.shortcut().toString(QKeySequence::NativeText);
    action.setToolTip(keys.isEmpty() ? text : QString("%1 (%2)").arg(text, keys));
}

QToolButton* makeButton(QAction* action, Qt::ToolButtonStyle style, const QString& help)
{
    setActionToolTip(*action, help);
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    button->setAccessibleName(action->text().remove('&').remove(u'…'));
    return button;
}

ElidedLabel::ElidedLabel()
{
    setTextFormat(Qt::PlainText);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

void ElidedLabel::setFullText(const QString& text)
{
    setText(text);
    setToolTip(plainToolTip(text));
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/)
{
    QPainter(this).drawText(contentsRect(), Qt::AlignVCenter,
                            fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

QFont codeFont()
{
    QFont font = QFontDatabase::hasFamily("DejaVu Sans Mono") ? QFont("DejaVu Sans Mono")
                                                              : QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSize(QApplication::font().pointSize());
    return font;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString describeDuration(double milliseconds)
{
    const auto digits = [](double value) { return QString::number(value, 'g', 3); };
    if (milliseconds < 0.9995)
        return QObject::tr("%1 µs").arg(digits(1000 * milliseconds));
    if (milliseconds < 999.5)
        return QObject::tr("%1 ms").arg(digits(milliseconds));
    return milliseconds < 600'000 ? QObject::tr("%1 s").arg(digits(milliseconds / 1000))
                                  : QObject::tr("%1 min").arg(digits(milliseconds / 60'000));
}

} // namespace ocellus::widgets
