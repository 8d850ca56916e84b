#include "ui/widgets/panel.h"

#include "ui/widgets/widgets.h"

#include <QHBoxLayout>

namespace ocellus::widgets {

Panel::Panel(const char* key, const QString& title, QWidget* heading)
    : QDockWidget(title), header_(new QHBoxLayout), gap_(new QSpacerItem(0, 0, QSizePolicy::Expanding))
{
    setObjectName(key);
    setFeatures(DockWidgetMovable | DockWidgetClosable);
    header_->setContentsMargins(12, 4, 8, 4);
    header_->addStrut(28);
    header_->addWidget(heading ? heading : makeLabel(title, Role::Heading));
    header_->addSpacerItem(gap_);
    auto* bar = new QWidget;
    bar->setLayout(header_);
    setTitleBarWidget(bar);
}

void Panel::setHeaderContent(QWidget* content)
{
    header_->insertWidget(header_->indexOf(gap_), content, 1);
}

void Panel::addToHeader(QWidget* control)
{
    header_->addWidget(control);
}

} // namespace ocellus::widgets
