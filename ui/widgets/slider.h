#pragma once

#include <QSlider>

namespace ocellus::widgets {

/// Horizontal slider that jumps to a click. It ignores the wheel unless it has focus, so that its panel scrolls.
class Slider : public QSlider {
    Q_OBJECT

public:
    Slider();

Q_SIGNALS:
    /// Unlike sliderPressed(), emitted before the handle jumps to the click.
    void grabbed();
    void released();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    /// Ends any drag. Qt keeps sending mouse moves to a hidden widget, even if the value it edited is gone.
    void hideEvent(QHideEvent* event) override;

private:
    void endDrag();

    bool isDragging_ = false;
};

} // namespace ocellus::widgets
