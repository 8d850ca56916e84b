#include "ui/style/keys.h"
#include "ui/viewer/image_view.h"

#include <QApplication>
#include <QMouseEvent>

#include <cmath>

namespace ocellus {
namespace {

/// A drag lasts from the first button down to the last one up.
bool isSecondButton(const QMouseEvent& event)
{
    return (event.buttons() & ~event.button()) != Qt::NoButton;
}

} // namespace

bool ImageView::isOnWipe(QPointF place) const
{
    constexpr double reach = 12;
    return compares() && std::abs(place.x() - wipeX()) <= reach;
}

std::optional<FindingIndex> ImageView::findingUnderCursor() const
{
    if (!preview_ || !cursor_ || !showsFindings_ || isPicking_ || isOnWipe(*cursor_) ||
        (tool_ && !tool_->pointsAtFindings()))
        return std::nullopt;
    return findingAt(*cursor_, preview_->result.findings, placement(), workspace_.appearance());
}

Box ImageView::pickedBox() const
{
    const QRect box = QRectF(viewport_.inPicture(dragStart_), viewport_.inPicture(cursor_.value_or(dragStart_)))
                          .normalized()
                          .toRect();
    return Box::of({box.width(), box.height()}).movedBy(box.x(), box.y()).within(Box::of(placement().shape.size()));
}

Tool::Pointer ImageView::pointerOf(const QMouseEvent& event) const
{
    constexpr double reach = 6;
    return {preview_->result, placement().inFrame(event.position()), static_cast<float>(reach / placement().length(1)),
            event.modifiers()};
}

bool ImageView::passToTool(Qt::Key key)
{
    update();
    return tool_ && tool_->take(key);
}

bool ImageView::event(QEvent* event)
{
    if (event->type() != QEvent::NativeGesture)
        return View::event(event);
    if (const auto* pinch = static_cast<QNativeGestureEvent*>(event); pinch->gestureType() == Qt::ZoomNativeGesture) {
        viewport_.zoomAbout(pinch->position(), placement().zoom * (1 + pinch->value()));
        moved();
    }
    return true;
}

void ImageView::wheelEvent(QWheelEvent* event)
{
    constexpr double anglePerDoubling = 4 * QWheelEvent::DefaultDeltasPerStep;
    viewport_.zoomAbout(event->position(), placement().zoom * std::exp2(event->angleDelta().y() / anglePerDoubling));
    moved();
}

void ImageView::keyPressEvent(QKeyEvent* event)
{
    constexpr double stride = 40;
    const QPointF way = arrowOf(*event);
    const auto key = static_cast<Qt::Key>(event->key());
    if (passToTool(key))
        return;
    if (key == Qt::Key_Escape) {
        setPicking(false);
        workspace_.focus().clear();
        Q_EMIT toolDropped();
    } else if (const SharedPreview shown = preview_; key == Qt::Key_Delete && shown) {
        workspace_.deleteSelectedCircles(shown->result);
    } else if (way.isNull()) {
        event->ignore();
    } else if (compares() && event->modifiers() & Qt::ShiftModifier) {
        wipeShare_ = std::clamp(wipeShare_ + way.x() * stride / width(), 0.0, 1.0);
        update();
    } else {
        viewport_.moveBy(-stride * way);
        moved();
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
        drag_ = isOnWipe(dragStart_) ? Drag::Wipe : Drag::Click;

    // An edit replaces the preview that the tool is looking at.
    if (const SharedPreview shown = preview_; drag_ == Drag::Tool) {
        workspace_.focus().hover(findingUnderCursor());
        tool_->press(pointerOf(*event));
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
        Q_EMIT dragOutAsked();
    } else if (hasLeft || drag_ == Drag::Pan) {
        drag_ = Drag::Pan;
        viewport_.moveBy(*cursor_ - std::exchange(dragStart_, *cursor_));
        moved();
    } else if (drag_ == Drag::Wipe) {
        wipeShare_ = std::clamp(cursor_->x() / width(), 0.0, 1.0);
    }
    if (tool_ && preview_)
        tool_->move(pointerOf(*event));
    if (drag_ != Drag::None || tool_)
        update();
    followCursor();
}

void ImageView::mouseReleaseEvent(QMouseEvent* event)
{
    if (isSecondButton(*event))
        return;
    // Anything smaller was a slip of the hand.
    constexpr int leastSide = 8;
    const Drag ended = std::exchange(drag_, Drag::None);
    if (const Box box = pickedBox();
        ended == Drag::Box && preview_ && std::min(box.width(), box.height()) >= leastSide) {
        setPicking(false);
        Q_EMIT picked(preview_->result.picture.cut(box));
    } else if (const SharedPreview shown = preview_; ended == Drag::Tool && shown) {
        tool_->release(pointerOf(*event));
    } else if (ended == Drag::Click) {
        const std::optional<FindingIndex> finding = findingUnderCursor();
        if (!finding)
            workspace_.focus().clear();
        else if (event->modifiers() & Qt::ControlModifier)
            workspace_.focus().toggle(*finding);
        else
            workspace_.focus().select({finding->layer, {finding->index}});
    }
    followCursor();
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
    workspace_.focus().hover(std::nullopt);
    followCursor();
}

void ImageView::followCursor()
{
    if (!preview_ || !cursor_) {
        Q_EMIT readoutChanged({});
        return;
    }
    if (drag_ == Drag::None)
        workspace_.focus().hover(findingUnderCursor());
    if (drag_ == Drag::Pan)
        setCursor(Qt::ClosedHandCursor);
    else
        setCursor(isOnWipe(*cursor_) ? Qt::SplitHCursor : Qt::CrossCursor);

    // Left of the wipe, the value is the frame's.
    const bool isBefore = compares() && cursor_->x() < wipeX();
    const Image& picture = isBefore ? preview_->before->levels.front() : preview_->result.picture;
    const QPointF place =
        isBefore ? (*cursor_ - placement().place(-0.5, -0.5)) / placement().length(1) : viewport_.inPicture(*cursor_);
    const QPoint pixel(static_cast<int>(std::floor(place.x())), static_cast<int>(std::floor(place.y())));
    const bool isOnIt = QRect(0, 0, picture.shape().width, picture.shape().height).contains(pixel);
    Q_EMIT readoutChanged(isOnIt ? describePlace(isBefore ? Mapping() : placement().mapping, pixel) + "   " +
                                       describeValue(picture, pixel)
                                 : QString());
}

} // namespace ocellus
