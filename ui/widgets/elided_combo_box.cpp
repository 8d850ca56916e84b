#include "ui/widgets/elided_combo_box.h"

#include "ui/widgets/widgets.h"

#include <QStyleOptionComboBox>

namespace ocellus::widgets {

ElidedComboBox::ElidedComboBox()
{
    connect(this, &QComboBox::currentTextChanged, this,
            [this](const QString& text) { setToolTip(plainToolTip(text)); });
}

void ElidedComboBox::initStyleOption(QStyleOptionComboBox* option) const
{
    QComboBox::initStyleOption(option);
    const QRect field = style()->subControlRect(QStyle::CC_ComboBox, option, QStyle::SC_ComboBoxEditField, this);
    // Qt sizes the box by the text's bounding rectangle, but elides by its advance, which can be slightly wider.
    if (fontMetrics().boundingRect(option->currentText).width() > field.width())
        option->currentText = fontMetrics().elidedText(option->currentText, Qt::ElideMiddle, field.width());
}

} // namespace ocellus::widgets
