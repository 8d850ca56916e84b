#pragma once

#include <QComboBox>

namespace ocellus {

/// For names of any length. One that does not fit loses its middle, since names tend to differ at their ends, and the
/// tooltip has it whole.
class ElidedComboBox : public QComboBox {
public:
    ElidedComboBox();

protected:
    void initStyleOption(QStyleOptionComboBox* option) const override;
};

} // namespace ocellus
