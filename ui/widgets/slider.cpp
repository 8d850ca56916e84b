#include "ui/widgets/slider.h"

#include <QMouseEvent>
#include <QStyleOptionSlider>

namespace ocellus::widgets {

Slider::Slider() : QSlider(Qt::Horizontal)
{
    setFocusPolicy(Qt::StrongFocus);
}

void Slider::mousePressEvent(QMouseEvent* event)
{
    isDragging_ = true;
    Q_EMIT grabbed();
    // Qt's styles jump to the click only for the middle button, so simulate that.
    QMouseEvent jump(event->type(), event->position(), event->globalPosition(), Qt::MiddleButton, Qt::MiddleButton,
                     event->modifiers());
    const bool onHandle = [&] {
        QStyleOptionSlider option;
        initStyleOption(&option);
        return style()
            ->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, this)
            .contains(event->pos());
    }();
    QSlider::mousePressEvent(event->button() == Qt::LeftButton && !onHandle ? &jump : event);
}

void Slider::mouseMoveEvent(QMouseEvent* event)
{
    if (isDragging_)
        QSlider::mouseMoveEvent(event);
}

void Slider::mouseReleaseEvent(QMouseEvent* event)
{
    QSlider::mouseReleaseEvent(event);
    endDrag();
}

void Slider::hideEvent(QHideEvent* /*event*/)
{
    endDrag();
}

void Slider::endDrag()
{
    if (std::exchange(isDragging_, false))
        Q_EMIT released();
}

void Slider::wheelEvent(QWheelEvent* event)
{
    if (hasFocus())
        QSlider::wheelEvent(event);
    else
        event->ignore();
}

} // namespace ocellus::widgets
