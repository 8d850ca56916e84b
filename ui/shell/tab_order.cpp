#include "ui/shell/tab_order.h"

#include <QDockWidget>
#include <QLayout>

namespace ocellus::shell {
namespace {

void collect(QWidget& widget, QWidgetList& stops);

void collect(const QLayout& layout, QWidgetList& stops)
{
    for (int i = 0; i < layout.count(); ++i) {
        if (QWidget* widget = layout.itemAt(i)->widget())
            collect(*widget, stops);
        else if (const QLayout* inner = layout.itemAt(i)->layout())
            collect(*inner, stops);
    }
}

void collect(QWidget& widget, QWidgetList& stops)
{
    if (!widget.isVisible() || (widget.isWindow() && !qobject_cast<QDockWidget*>(&widget)))
        return;
    if (widget.focusPolicy() & Qt::TabFocus) {
        stops << &widget;
    } else if (const auto* dock = qobject_cast<QDockWidget*>(&widget)) {
        collect(*dock->titleBarWidget(), stops);
        collect(*dock->widget(), stops);
    } else if (widget.layout()) {
        collect(*widget.layout(), stops);
    } else {
        for (QWidget* child : widget.findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            collect(*child, stops);
    }
}

} // namespace

void updateTabOrder(std::span<QWidget* const> parts)
{
    QWidgetList stops;
    for (QWidget* part : parts)
        collect(*part, stops);
    for (qsizetype i = 1; i < stops.size(); ++i) {
        if (stops[i - 1]->window() == stops[i]->window())
            QWidget::setTabOrder(stops[i - 1], stops[i]);
    }
}

} // namespace ocellus::shell
