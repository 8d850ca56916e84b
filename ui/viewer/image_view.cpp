#include "ui/viewer/image_view.h"

#include "ui/style/theme.h"
#include "ui/viewer/match_painter.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace ocellus {

ImageView::ImageView()
{
    setAccessibleName(tr("Picture"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 160);
    setCursor(Qt::CrossCursor);
}

void ImageView::setPreview(SharedPreview preview)
{
    const QRectF before = extent();
    preview_ = std::move(preview);
    placement_.mapping = preview_ ? preview_->mapping : Mapping();
    placement_.shape = preview_ ? preview_->picture.shape() : placement_.shape;
    if (extent() != before)
        fit();
    updateReadout();
    update();
}

void ImageView::setPlaceholder(const QString& text)
{
    placeholder_ = text;
    update();
}

void ImageView::setHighlight(const Findings& findings)
{
    highlight_ = findings;
    update();
}

void ImageView::setShowsFindings(bool shows)
{
    showsFindings_ = shows;
    update();
}

void ImageView::setShowsNearMisses(bool shows)
{
    showsNearMisses_ = shows;
    update();
}

void ImageView::setShowsMatches(bool shows)
{
    showsMatches_ = shows;
    fit();
}

void ImageView::setPicking(bool picking)
{
    if (std::exchange(isPicking_, picking) != picking)
        Q_EMIT pickingChanged(picking);
}

QRectF ImageView::extent() const
{
    const QRectF picture(0, 0, placement_.shape.width, placement_.shape.height);
    return showsSought() ? picture | placeBeside(preview_->sought.size(), placement_.shape) : picture;
}

Box ImageView::pickedBox() const
{
    const auto inPicture = [this](QPointF place) { return (place - placement_.origin) / placement_.zoom; };
    const QRect box = QRectF(inPicture(*boxStart_), inPicture(cursor_.value_or(*boxStart_))).normalized().toRect();
    return Box::of({box.width(), box.height()}).movedBy(box.x(), box.y()).within(Box::of(placement_.shape.size()));
}

double ImageView::fittingZoom() const
{
    constexpr double margins = 24;
    return std::min((width() - margins) / extent().width(), (height() - margins) / extent().height());
}

void ImageView::fit()
{
    if (placement_.shape.pixels() == 0)
        return;
    zoomAbout({}, fittingZoom());
    moveTo(QRectF(rect()).center() - placement_.zoom * extent().center());
    staysFitted_ = true;
}

void ImageView::zoomBy(double factor)
{
    zoomAbout(QRectF(rect()).center(), placement_.zoom * factor);
}

void ImageView::showActualSize()
{
    zoomAbout(QRectF(rect()).center(), 1 / devicePixelRatioF());
}

void ImageView::zoomAbout(QPointF anchor, double zoom)
{
    if (placement_.shape.pixels() == 0)
        return;
    constexpr double closest = 128;
    const double before = placement_.zoom;
    placement_.zoom = std::clamp(zoom, std::min(fittingZoom(), 1.0) / 4, closest);
    moveTo(anchor + (placement_.origin - anchor) * placement_.zoom / before);
    Q_EMIT zoomChanged(placement_.zoom * devicePixelRatioF());
}

void ImageView::moveTo(QPointF origin)
{
    // Some of the picture always stays in view, so that it cannot be lost.
    const QSizeF size = placement_.area().size();
    const auto keptInView = [](double start, double length, double room) {
        const double kept = std::min(length, 48.0);
        return std::clamp(start, kept - length, room - kept);
    };
    placement_.origin = {keptInView(origin.x(), size.width(), width()),
                         keptInView(origin.y(), size.height(), height())};
    staysFitted_ = false;
    updateReadout();
    update();
}

void ImageView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), colours().canvas);
    if (!preview_) {
        painter.setPen(colours().dim);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    paintPicture(painter);
    if (showsSought())
        paintMatches(painter, *preview_, placement_);
    if (showsFindings_ && showsNearMisses_)
        paintNearMisses(painter, preview_->findings, placement_, rect());
    if (showsFindings_)
        paintFindings(painter, preview_->findings, placement_, rect());
    paintFindings(painter, highlight_, placement_, rect(), {.width = 5, .colour = Qt::black});
    paintFindings(painter, highlight_, placement_, rect(), {.width = 2.5, .colour = Qt::white});
    if (boxStart_ && !pickedBox().isEmpty()) {
        const Box box = pickedBox();
        const QRectF shown(placement_.origin + placement_.zoom * QPointF(box.left, box.top),
                           placement_.zoom * QSizeF(box.width(), box.height()));
        painter.setPen(QPen(Qt::black, 3));
        painter.drawRect(shown);
        painter.setPen(QPen(Qt::white, 1, Qt::DashLine));
        painter.drawRect(shown);
    }
}

void ImageView::paintPicture(QPainter& painter) const
{
    const double zoom = placement_.zoom * devicePixelRatioF();
    const int halvings =
        std::clamp(static_cast<int>(-std::log2(zoom)), 0, static_cast<int>(preview_->levels.size()) - 1);
    const QImage& level = preview_->levels[halvings];

    // Only the visible part is drawn, and close up its pixels show as squares.
    const QRectF area = placement_.area();
    const QTransform toView(area.width() / level.width(), 0, 0, area.height() / level.height(), area.x(), area.y());
    const QRect visible = toView.inverted().mapRect(QRectF(rect())).toAlignedRect() & level.rect();
    constexpr double sharpFrom = 2;
    painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom < sharpFrom && zoom != 1);
    painter.drawImage(toView.mapRect(QRectF(visible)), level, visible);
}

void ImageView::resizeEvent(QResizeEvent* /*event*/)
{
    if (staysFitted_)
        fit();
}

void ImageView::wheelEvent(QWheelEvent* event)
{
    constexpr double anglePerDoubling = 4 * QWheelEvent::DefaultDeltasPerStep;
    zoomAbout(event->position(), placement_.zoom * std::exp2(event->angleDelta().y() / anglePerDoubling));
}

void ImageView::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::RightButton)
        return;
    cursor_ = event->position();
    if (preview_ && event->button() == Qt::LeftButton && (isPicking_ || event->modifiers() & Qt::ShiftModifier)) {
        boxStart_ = cursor_;
        return;
    }
    grip_ = event->position() - placement_.origin;
    setCursor(Qt::ClosedHandCursor);
}

void ImageView::mouseMoveEvent(QMouseEvent* event)
{
    cursor_ = event->position();
    if (grip_)
        moveTo(*cursor_ - *grip_);
    if (boxStart_)
        update();
    updateReadout();
}

void ImageView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    // Anything smaller was a slip of the hand.
    constexpr int leastSide = 8;
    if (const Box box = boxStart_ && preview_ ? pickedBox() : Box(); std::min(box.width(), box.height()) >= leastSide) {
        setPicking(false);
        Q_EMIT picked(preview_->picture.cut(box));
    }
    boxStart_.reset();
    grip_.reset();
    update();
    setCursor(Qt::CrossCursor);
}

void ImageView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    fit();
}

void ImageView::leaveEvent(QEvent* /*event*/)
{
    cursor_.reset();
    updateReadout();
}

void ImageView::updateReadout()
{
    const QPointF place = (cursor_.value_or(QPointF()) - placement_.origin) / placement_.zoom;
    const QPoint pixel(static_cast<int>(std::floor(place.x())), static_cast<int>(std::floor(place.y())));
    if (!preview_ || !cursor_ || !preview_->levels.front().rect().contains(pixel)) {
        Q_EMIT readoutChanged({});
        return;
    }
    Q_EMIT readoutChanged(describePlace(preview_->mapping, pixel) + "   " + describeValue(preview_->picture, pixel));
}

} // namespace ocellus
