#include "ui/panels/viewer/image_view.h"
#include "ui/widgets/keys.h"

#include <QApplication>
#include <QMouseEvent>

#include <cmath>

namespace ocellus::panels {
namespace {

/// Whether another button is also held. A drag lasts from the first press to the last release.
bool isSecondButton(const QMouseEvent& event)
{
    return (event.buttons() & ~event.button()) != Qt::NoButton;
}

} // namespace

bool ImageView::isOnDivider(QPointF position) const
{
    constexpr double tolerance = 12;
    return isComparing() && std::abs(position.x() - dividerX()) <= tolerance;
}

std::optional<render::DetectionIndex> ImageView::detectionUnderCursor() const
{
    if (!preview_ || !cursor_ || !showsDetections_ || isPicking_ || isOnDivider(*cursor_) ||
        (tool_ && !tool_->highlightsDetections()))
        return std::nullopt;
    return render::detectionAt(*cursor_, preview_->result.detections, viewTransform(), workspace_.appearance());
}

Box ImageView::pickedBox() const
{
    const QRect box =
        QRectF(viewport_.toImage(dragStart_), viewport_.toImage(cursor_.value_or(dragStart_))).normalized().toRect();
    return Box::of({box.width(), box.height()})
        .translated(box.x(), box.y())
        .intersected(Box::of(viewTransform().shape.size()));
}

Tool::PointerEvent ImageView::pointerEventOf(const QMouseEvent& event) const
{
    constexpr double tolerance = 6;
    return {preview_->result, viewTransform().toFrame(event.position()),
            static_cast<float>(tolerance / viewTransform().length(1)), event.modifiers()};
}

bool ImageView::passToTool(Qt::Key key)
{
    update();
    return tool_ && tool_->handleKey(key);
}

bool ImageView::event(QEvent* event)
{
    if (event->type() != QEvent::NativeGesture)
        return AbstractView::event(event);
    if (const auto* pinch = static_cast<QNativeGestureEvent*>(event); pinch->gestureType() == Qt::ZoomNativeGesture) {
        viewport_.zoomAbout(pinch->position(), viewTransform().zoom * (1 + pinch->value()));
        onViewportChanged();
    }
    return true;
}

void ImageView::wheelEvent(QWheelEvent* event)
{
    constexpr double anglePerDoubling = 4 * QWheelEvent::DefaultDeltasPerStep;
    viewport_.zoomAbout(event->position(),
                        viewTransform().zoom * std::exp2(event->angleDelta().y() / anglePerDoubling));
    onViewportChanged();
}

void ImageView::keyPressEvent(QKeyEvent* event)
{
    constexpr double stride = 40;
    const QPointF direction = widgets::arrowDirection(*event);
    const auto key = static_cast<Qt::Key>(event->key());
    if (passToTool(key))
        return;
    if (key == Qt::Key_Escape) {
        setPicking(false);
        workspace_.selectionModel().clear();
        Q_EMIT toolCancelled();
    } else if (const controllers::SharedPreview shown = preview_; key == Qt::Key_Delete && shown) {
        workspace_.deleteSelection(shown->result);
    } else if (direction.isNull()) {
        event->ignore();
    } else if (isComparing() && event->modifiers() & Qt::ShiftModifier) {
        dividerFraction_ = std::clamp(dividerFraction_ + direction.x() * stride / width(), 0.0, 1.0);
        update();
    } else {
        viewport_.moveBy(-stride * direction);
        onViewportChanged();
    }
}

void ImageView::mousePressEvent(QMouseEvent* event)
{
    if (!preview_ || event->button() == Qt::RightButton || isSecondButton(*event))
        return;
    cursor_ = dragStart_ = event->position();
    if (event->button() != Qt::LeftButton)
        drag_ = Drag::Pan;
    else if (tool_ && !isPicking_)
        drag_ = Drag::Tool;
    else if (isPicking_ || event->modifiers() & Qt::ShiftModifier)
        drag_ = Drag::Box;
    else
        drag_ = isOnDivider(dragStart_) ? Drag::Divider : Drag::Click;

    // Hold a reference, because an edit replaces the preview that the tool is reading.
    if (const controllers::SharedPreview shown = preview_; drag_ == Drag::Tool) {
        workspace_.selectionModel().hover(detectionUnderCursor());
        tool_->press(pointerEventOf(*event));
        update();
    }
}

void ImageView::mouseMoveEvent(QMouseEvent* event)
{
    cursor_ = event->position();
    const bool hasLeft =
        drag_ == Drag::Click && (*cursor_ - dragStart_).manhattanLength() > QApplication::startDragDistance() / 2.0;
    if (hasLeft && event->modifiers() & Qt::ControlModifier) {
        drag_ = Drag::None;
        Q_EMIT dragOutRequested();
    } else if (hasLeft || drag_ == Drag::Pan) {
        drag_ = Drag::Pan;
        viewport_.moveBy(*cursor_ - std::exchange(dragStart_, *cursor_));
        onViewportChanged();
    } else if (drag_ == Drag::Divider) {
        dividerFraction_ = std::clamp(cursor_->x() / width(), 0.0, 1.0);
    }
    if (tool_ && preview_)
        tool_->move(pointerEventOf(*event));
    if (drag_ != Drag::None || tool_)
        update();
    updateHover();
}

void ImageView::mouseReleaseEvent(QMouseEvent* event)
{
    if (isSecondButton(*event))
        return;
    // Treat a smaller box as an accidental drag.
    constexpr int minSide = 8;
    const Drag ended = std::exchange(drag_, Drag::None);
    if (const Box box = pickedBox(); ended == Drag::Box && preview_ && std::min(box.width(), box.height()) >= minSide) {
        setPicking(false);
        Q_EMIT picked(preview_->result.image.cropped(box));
    } else if (const controllers::SharedPreview shown = preview_; ended == Drag::Tool && shown) {
        tool_->release(pointerEventOf(*event));
    } else if (ended == Drag::Click) {
        const std::optional<render::DetectionIndex> detection = detectionUnderCursor();
        if (!detection)
            workspace_.selectionModel().clear();
        else if (event->modifiers() & Qt::ControlModifier)
            workspace_.selectionModel().toggle(*detection);
        else
            workspace_.selectionModel().select({detection->schema, {detection->index}});
    }
    updateHover();
    update();
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    if (tool_)
        passToTool(Qt::Key_Return);
    else
        fit();
}

void ImageView::leaveEvent(QEvent* /*event*/)
{
    cursor_.reset();
    workspace_.selectionModel().hover(std::nullopt);
    updateHover();
}

void ImageView::updateHover()
{
    if (!preview_ || !cursor_) {
        Q_EMIT readoutChanged({});
        return;
    }
    if (drag_ == Drag::None)
        workspace_.selectionModel().hover(detectionUnderCursor());
    if (drag_ == Drag::Pan)
        setCursor(Qt::ClosedHandCursor);
    else
        setCursor(isOnDivider(*cursor_) ? Qt::SplitHCursor : Qt::CrossCursor);

    // Left of the divider, read the value from the input frame.
    const bool isBefore = isComparing() && cursor_->x() < dividerX();
    const Image& image = isBefore ? preview_->before->levels.front() : preview_->result.image;
    const QPointF position = isBefore ? (*cursor_ - viewTransform().toDevice(-0.5, -0.5)) / viewTransform().length(1)
                                      : viewport_.toImage(*cursor_);
    const QPoint pixel(static_cast<int>(std::floor(position.x())), static_cast<int>(std::floor(position.y())));
    const bool isOnIt = QRect(0, 0, image.shape().width, image.shape().height).contains(pixel);
    Q_EMIT readoutChanged(isOnIt ? describePosition(isBefore ? ScaleOffset() : viewTransform().mapping, pixel) + "   " +
                                       describeValue(image, pixel, preview_->result.frame)
                                 : QString());
}

} // namespace ocellus::panels
