#pragma once

#include <QDoubleSpinBox>
#include <QWheelEvent>

namespace ocellus::widgets {

/// Spin box that ignores the wheel unless it has focus, so that its panel scrolls.
class SpinBox : public QDoubleSpinBox {
public:
    SpinBox() { setFocusPolicy(Qt::StrongFocus); }

protected:
    void wheelEvent(QWheelEvent* event) override
    {
        if (hasFocus())
            QDoubleSpinBox::wheelEvent(event);
        else
            event->ignore();
    }
};

} // namespace ocellus::widgets
