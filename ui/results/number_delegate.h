#pragma once

#include "ui/style/numerals.h"

#include <QStyledItemDelegate>

namespace ocellus {

/// Paints a table's numbers past the style sheet, which takes too long to keep up with a slider.
class NumberDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override;

private:
    mutable QFont font_;
    mutable Numerals numerals_{font_};
};

} // namespace ocellus
