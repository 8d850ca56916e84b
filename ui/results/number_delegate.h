#pragma once

#include "ui/style/number_painter.h"

#include <QStyledItemDelegate>

namespace ocellus {

/// Paints a table's numbers past the style sheet, which takes too long to keep up with a slider.
class NumberDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override;

private:
    mutable QFont font_;
    mutable NumberPainter numberPainter_{font_};
};

} // namespace ocellus
