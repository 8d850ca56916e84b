#pragma once

#include <QSlider>

namespace ocellus {

/// A level slider that jumps to a click, and leaves the wheel to the panel it is in until it has the focus.
class Slider : public QSlider {
public:
    Slider();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace ocellus
