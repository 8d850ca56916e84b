#include "ui/viewer/notice.h"

#include <QHBoxLayout>
#include <QToolButton>

namespace ocellus {

Notice::Notice() : text_(makeParagraph())
{
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    QToolButton* dismiss = makeIconButton("close", tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 7, 8, 7);
    layout->addWidget(text_, 1);
    layout->addWidget(dismiss, 0, Qt::AlignTop);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    hide();
}

void Notice::say(const QString& message, Role role)
{
    // A compiler's log can run to pages.
    constexpr int longest = 600;
    text_->setText(message.size() > longest ? message.left(longest) + "…" : message);
    setVisible(!message.isEmpty());
    if (!message.isEmpty())
        setRole(*this, role);
}

} // namespace ocellus
