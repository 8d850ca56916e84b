#pragma once

#include <QComboBox>

namespace ocellus::widgets {

/// Combo box that elides long text in the middle, since file names tend to differ at their ends. The tooltip has the
/// full text.
class ElidedComboBox : public QComboBox {
public:
    ElidedComboBox();

protected:
    void initStyleOption(QStyleOptionComboBox* option) const override;
};

} // namespace ocellus::widgets
