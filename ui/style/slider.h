#pragma once

#include <QSlider>

namespace ocellus {

/// A level slider that jumps to a click, and leaves the wheel to the panel it is in until it has the focus.
class Slider : public QSlider {
    Q_OBJECT

public:
    Slider();

Q_SIGNALS:
    /// Unlike sliderPressed, it comes before the jump to a click.
    void grabbed();
    void released();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    /// Qt goes on sending a drag to a widget that is hidden, though what it stood for is gone.
    void hideEvent(QHideEvent* event) override;

private:
    void endDrag();

    bool isDragging_ = false;
};

} // namespace ocellus
