#pragma once

#include "ui/widgets/widgets.h"

namespace ocellus::panels {

/// A list of one-line items, each with a button that removes it. It hides itself while it is empty.
class RowList : public QWidget {
    Q_OBJECT

public:
    /// `purpose` describes the buttons, with %1 for the item's number.
    explicit RowList(QString purpose);

    void showItems(const QStringList& items);

Q_SIGNALS:
    void removeRequested(int index);

private:
    QString purpose_;
    std::vector<widgets::ElidedLabel*> labels_;
};

} // namespace ocellus::panels
