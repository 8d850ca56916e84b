#include "ui/widgets/notice.h"

#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>
#include <QToolButton>

namespace ocellus::widgets {

Notice::Notice() : text_(makeWrappedLabel()), details_(new QListWidget), buttons_(new QHBoxLayout)
{
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    details_->setAccessibleName(tr("Details"));
    details_->setFixedHeight(5 * fontMetrics().lineSpacing());
    details_->setWordWrap(true);
    details_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    details_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    details_->setResizeMode(QListView::Adjust);
    details_->setLayoutMode(QListView::Batched); // There may be a line for each of thousands of frames.
    QToolButton* dismiss = makeIconButton("close", tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, this, [this] { showMessage({}); });
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(14, 5, 8, 5);
    layout->setColumnStretch(0, 1);
    layout->addWidget(text_, 0, 0);
    buttons_->addWidget(dismiss);
    layout->addLayout(buttons_, 0, 1, Qt::AlignTop);
    layout->addWidget(details_, 1, 0, 1, 2);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    showMessage({});
}

void Notice::showMessage(const QString& message, Role role)
{
    details_->clear();
    details_->hide();
    updateMessage(message);
    if (!message.isEmpty())
        setRole(*this, role);
}

QPushButton* Notice::addButton(const QString& label)
{
    auto* button = new QPushButton(label);
    buttons_->insertWidget(buttons_->count() - 1, button);
    return button;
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

void Notice::updateMessage(const QString& message)
{
    // A compiler log can be pages long.
    constexpr int longest = 600;
    text_->setText(message.size() > longest ? message.left(longest) + "…" : message);
    setVisible(!message.isEmpty());
}

} // namespace ocellus::widgets
