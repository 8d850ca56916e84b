#include "ui/style/panel.h"

#include "ui/style/widgets.h"

#include <QHBoxLayout>

namespace ocellus {

Panel::Panel(const QString& title, QWidget* heading) : QDockWidget(title), header_(new QHBoxLayout)
{
    setObjectName(title);
    setFeatures(DockWidgetMovable | DockWidgetClosable);
    header_->setContentsMargins(12, 4, 8, 4);
    header_->addStrut(28);
    header_->addWidget(heading ? heading : makeLabel(title, Role::Heading));
    header_->addStretch();
    auto* bar = new QWidget;
    bar->setLayout(header_);
    setTitleBarWidget(bar);
}

void Panel::addToHeader(QWidget* control)
{
    header_->addWidget(control);
}

} // namespace ocellus
