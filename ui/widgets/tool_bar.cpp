#include "ui/widgets/tool_bar.h"

#include <QLayout>

namespace ocellus::widgets {

void ToolBar::resizeEvent(QResizeEvent* event)
{
    QToolBar::resizeEvent(event);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    layout()->activate();
    if (!actions().empty() && widgetForAction(actions().back())->isHidden())
        setToolButtonStyle(Qt::ToolButtonIconOnly);
}

} // namespace ocellus::widgets
