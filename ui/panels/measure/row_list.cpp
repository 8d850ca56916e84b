#include "ui/panels/measure/row_list.h"

#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QToolButton>

namespace ocellus::panels {

RowList::RowList(QString purpose) : purpose_(std::move(purpose))
{
    (new QVBoxLayout(this))->setContentsMargins({});
    layout()->setSpacing(0);
}

void RowList::showItems(const QStringList& items)
{
    setVisible(!items.empty());
    for (int index = static_cast<int>(labels_.size()); index < items.size(); ++index) {
        QToolButton* remove = widgets::makeIconButton("close", purpose_.arg(index + 1));
        connect(remove, &QToolButton::clicked, this, [this, index] { Q_EMIT removeRequested(index); });
        auto* row = new QWidget;
        auto* columns = new QHBoxLayout(row);
        columns->setContentsMargins({});
        columns->addWidget(labels_.emplace_back(new widgets::ElidedLabel), 1);
        columns->addWidget(remove);
        layout()->addWidget(row);
    }
    // Spare rows are only hidden, since this call may come from one's own button.
    for (int index = 0; widgets::ElidedLabel * label : labels_) {
        label->parentWidget()->setVisible(index < items.size());
        label->setFullText(items.value(index++));
    }
}

} // namespace ocellus::panels
