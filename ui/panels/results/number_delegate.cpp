#include "ui/panels/results/number_delegate.h"

#include "ui/widgets/theme.h"

#include <QPainter>

namespace ocellus::panels {

void NumberDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& cell) const
{
    if (std::exchange(font_, option.font) != font_)
        numberPainter_ = widgets::NumberPainter(font_);
    constexpr int margin = 3;
    const QString number = cell.data().toString();
    const double left = option.rect.right() + 1 - margin - numberPainter_.widthOf(number);
    if (left < option.rect.left()) {
        QStyledItemDelegate::paint(painter, option, cell); // The default delegate elides text that does not fit.
        return;
    }
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect, widgets::colours().selection);
    else if (const QVariant background = cell.data(Qt::BackgroundRole); background.isValid())
        painter->fillRect(option.rect, background.value<QColor>());
    const int baseline =
        option.rect.top() + (option.rect.height() - option.fontMetrics.height()) / 2 + option.fontMetrics.ascent();
    numberPainter_.add(number, QPointF(left, baseline));
    numberPainter_.paint(*painter, widgets::colours().text);
}

} // namespace ocellus::panels
