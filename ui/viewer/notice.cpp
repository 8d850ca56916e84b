#include "ui/viewer/notice.h"

#include <QGridLayout>
#include <QListWidget>
#include <QToolButton>

namespace ocellus {

Notice::Notice() : text_(makeParagraph()), details_(new QListWidget)
{
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    details_->setAccessibleName(tr("Details"));
    details_->setFixedHeight(5 * fontMetrics().lineSpacing());
    details_->setUniformItemSizes(true);
    QToolButton* dismiss = makeIconButton("close", tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, [this] { say({}); });
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(14, 7, 8, 7);
    layout->setColumnStretch(0, 1);
    layout->addWidget(text_, 0, 0);
    layout->addWidget(dismiss, 0, 1, Qt::AlignTop);
    layout->addWidget(details_, 1, 0, 1, 2);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    say({});
}

void Notice::say(const QString& message, Role role)
{
    details_->clear();
    details_->hide();
    reword(message);
    if (!message.isEmpty())
        setRole(*this, role);
}

void Notice::addDetail(const QString& line)
{
    details_->addItem(line);
    details_->show();
}

int Notice::detailCount() const
{
    return details_->count();
}

void Notice::reword(const QString& message)
{
    // A compiler's log can run to pages.
    constexpr int longest = 600;
    text_->setText(message.size() > longest ? message.left(longest) + "…" : message);
    setVisible(!message.isEmpty());
}

} // namespace ocellus
