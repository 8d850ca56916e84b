#include "ui/panels/timeline/timeline_view.h"

#include "engine/base/text.h"
#include "ui/model/qt_support.h"
#include "ui/panels/timeline/timeline_text.h"
#include "ui/widgets/keys.h"
#include "ui/widgets/widgets.h"

#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace ocellus::panels {
namespace {

constexpr Clock::duration shortestView = std::chrono::microseconds(2);
constexpr Clock::duration longestView = std::chrono::hours(24);

} // namespace

TimelineView::TimelineView()
{
    setAccessibleName(tr("Timeline"));
    setFocusPolicy(Qt::StrongFocus);
    refreshTimer_.setSingleShot(true);
    refreshTimer_.setInterval(40);
    connect(&refreshTimer_, &QTimer::timeout, this, &TimelineView::refresh);
}

QSize TimelineView::minimumSizeHint() const
{
    // Count groups, not threads: the number of busy pool threads varies, which would make the viewer above jump.
    return {360, qRound(TimelineLayout::axisHeight +
                        TimelineLayout::minGroupHeight * static_cast<double>(timelineLayout().groups().size()))};
}

QSize TimelineView::sizeHint() const
{
    return {900, minimumSizeHint().height() + 28};
}

void TimelineView::add(io::SharedSpanBatch batch)
{
    const std::size_t tracks = recorded_->tracks().size();
    recorded_->add(std::move(batch));
    if (recorded_->tracks().size() != tracks)
        updateGeometry();
    if (isLive_ && !refreshTimer_.isActive())
        refreshTimer_.start();
}

void TimelineView::showTrace(std::shared_ptr<const SpanStore> trace)
{
    selection_.reset();
    measured_.reset();
    trace_ = std::move(trace);
    updateGeometry();
    showRange(trace_->fullRange());
}

void TimelineView::clear()
{
    recorded_ = std::make_shared<SpanStore>();
    setLive(true);
}

void TimelineView::setLive(bool live)
{
    if (live) {
        selection_.reset();
        measured_.reset();
        trace_.reset();
        updateGeometry();
    }
    isLive_ = live;
    Q_EMIT liveChanged(live);
    refresh();
}

void TimelineView::showRange(io::TimeRange range)
{
    range_ = {range.start, range.start + std::clamp(range.length(), shortestView, longestView)};
    setLive(false);
}

void TimelineView::refresh()
{
    if (isLive_ && !store().isEmpty()) {
        range_ = store().recentActivity();
        range_.end = std::max(range_.end, range_.start + shortestView);
    }
    Q_EMIT profiledRangeChanged();
    update();
}

io::TimeRange TimelineView::profiledRange() const
{
    return measured_.value_or(isLive_ && !store().isEmpty() ? store().latestRun() : range_);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    QFont small = font();
    small.setPointSizeF(0.9 * small.pointSizeF());
    painter.setFont(small);
    const TimelineLayout layout = timelineLayout();
    paintBackground(painter, layout);
    if (store().isEmpty() || range_.length() < shortestView)
        return;
    paintTracks(painter, layout);
    if (selection_)
        paintSelection(painter, layout, *selection_);
    if (measured_)
        paintMeasuredRange(painter, layout, *measured_);
}

QString TimelineView::describeAt(QPointF position) const
{
    const TimelineLayout layout = timelineLayout();
    const TimelineLayout::TrackGroup* group = layout.groupAt(position.y());
    if (store().isEmpty() || !group)
        return tr("Scroll to zoom. Drag the lanes to measure, and this axis to move.");
    if (const SpanTrack::Entry* entry = layout.entryAt(position))
        return describe(*entry->span, store().fullRange().start);
    const bool isMemory = group->kind == TimelineLayout::TrackGroup::Kind::MemoryGraph;
    if (layout.plot().contains(position))
        return isMemory ? tr("%1 allocated on the device")
                              .arg(model::toQt(formatBytes(allocatedBytesAt(*group, layout.timeAt(position.x())))))
                        : QString();
    return isMemory ? tr("Peak device memory in the time shown")
                    : tr("%1: the percentage is how busy its rows were in the time shown").arg(group->label);
}

bool TimelineView::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = describeAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       text.isEmpty() ? text : "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>", this);
    return true;
}

void TimelineView::zoomAbout(double x, double factor)
{
    const TimelineLayout layout = timelineLayout();
    const Clock::duration length = std::clamp(scaled(range_.length(), factor), shortestView, longestView);
    const Clock::time_point start =
        layout.timeAt(x) - scaled(length, (x - layout.plot().left()) / layout.plot().width());
    showRange({start, start + length});
}

void TimelineView::moveBy(double pixels)
{
    const Clock::duration shift = scaled(range_.length(), pixels / timelineLayout().plot().width());
    showRange({range_.start + shift, range_.end + shift});
}

void TimelineView::zoomToMarked()
{
    if (!measured_ && !selection_)
        return;
    const io::TimeRange marked = measured_ ? *measured_ : selection_->batch->range();
    showRange({marked.start - marked.length() / 20, marked.end + marked.length() / 20});
}

void TimelineView::select(const SpanTrack::Entry* entry)
{
    measured_.reset();
    selection_.reset();
    if (entry)
        selection_ = {entry->span, entry->batch, store().frameOf(*entry->batch)};
    setLive(isLive_ && !entry);
    if (selection_ && selection_->batch->origin)
        Q_EMIT frameSelected(*selection_->batch->origin);
}

void TimelineView::selectNeighbour(int direction)
{
    const TimelineLayout layout = timelineLayout();
    const auto kernels =
        std::ranges::find(store().tracks(), Lane::Compute, [](const auto& track) { return track.first.lane; });
    if (!selection_ && kernels == store().tracks().end())
        return;
    const SpanTrack& track = selection_ ? layout.trackOf(*selection_->span, *selection_->batch) : kernels->second;
    const auto index =
        track.firstStartingAfter(selection_ ? selection_->span->start : range_.start) - track.entries().begin();
    const auto wanted = selection_ ? index - 1 + direction : index;
    if (wanted < 0 || wanted >= std::ssize(track.entries()))
        return;
    select(&track.entries()[wanted]);
    if (!range_.intersects(io::TimeRange::of(*selection_->span)))
        moveBy(layout.xOf(selection_->span->start) - layout.plot().center().x());
}

void TimelineView::wheelEvent(QWheelEvent* event)
{
    if (store().isEmpty())
        return;
    const QPoint turn = event->angleDelta();
    if (event->modifiers() & Qt::ShiftModifier || std::abs(turn.x()) > std::abs(turn.y()))
        moveBy(-turn.x() - turn.y());
    else
        zoomAbout(event->position().x(), std::exp2(-0.5 * turn.y() / int{QWheelEvent::DefaultDeltasPerStep}));
}

void TimelineView::keyPressEvent(QKeyEvent* event)
{
    const QPoint direction = widgets::arrowDirection(*event);
    const int neighbour = widgets::keyDirection(*event, Qt::Key_BracketLeft, Qt::Key_BracketRight);
    event->setAccepted(!store().isEmpty());
    if (store().isEmpty())
        return;
    if (direction.x() != 0)
        moveBy(direction.x() * width() / 8.0);
    else if (direction.y() != 0)
        zoomAbout(timelineLayout().plot().center().x(), std::exp2(direction.y()));
    else if (neighbour != 0)
        selectNeighbour(neighbour);
    else if (event->key() == Qt::Key_Return)
        zoomToMarked();
    else if (event->key() == Qt::Key_Escape)
        select(nullptr);
    else
        event->ignore();
}

void TimelineView::mousePressEvent(QMouseEvent* event)
{
    if (store().isEmpty())
        return;
    dragX_ = event->position().x();
    drag_ = event->button() == Qt::LeftButton && event->position().y() < timelineLayout().plot().bottom() ? Drag::Click
                                                                                                          : Drag::Pan;

    // Stop following new spans, so that the view does not move under the cursor.
    refreshTimer_.stop();
    setLive(false);
}

void TimelineView::mouseMoveEvent(QMouseEvent* event)
{
    constexpr double dragThreshold = 3;
    const double x = event->position().x();
    if (drag_ == Drag::Pan) {
        moveBy(std::exchange(dragX_, x) - x);
    } else if (drag_ == Drag::Measure || (drag_ == Drag::Click && std::abs(x - dragX_) > dragThreshold)) {
        drag_ = Drag::Measure;
        selection_.reset();
        measured_ = {timelineLayout().timeAt(std::min(x, dragX_)), timelineLayout().timeAt(std::max(x, dragX_))};
        refresh();
    }
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event)
{
    if (std::exchange(drag_, Drag::None) == Drag::Click)
        select(timelineLayout().entryAt(event->position()));
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    if (selection_)
        zoomToMarked();
    else if (!trace_)
        setLive(true);
}

} // namespace ocellus::panels
