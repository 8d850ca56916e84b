#pragma once

#include "ui/widgets/number_painter.h"

#include <QStyledItemDelegate>

namespace ocellus::panels {

/// Item delegate that paints numbers directly. Painting through the style sheet is too slow while a slider is dragged.
class NumberDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const override;

private:
    mutable QFont font_;
    mutable widgets::NumberPainter numberPainter_{font_};
};

} // namespace ocellus::panels
