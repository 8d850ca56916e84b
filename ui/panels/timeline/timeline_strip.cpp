#include "ui/panels/timeline/timeline_strip.h"

#include "ui/panels/timeline/timeline_view.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace ocellus::panels {

TimelineStrip::TimelineStrip(const TimelineView& view) : view_(view)
{
    setAccessibleName(TimelineView::tr("Folded timeline"));
    setToolTip(TimelineView::tr("Decode, upload, compute, download and encode. Click to unfold."));
    setFocusPolicy(Qt::NoFocus);
    setCursor(Qt::PointingHandCursor);
    setFixedSize(320, 20);
    connect(&view, &TimelineView::profiledRangeChanged, this, qOverload<>(&QWidget::update));
}

void TimelineStrip::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.fillRect(rect(), widgets::colours().field);
    if (view_.store().isEmpty() || view_.shownRange().length() <= Clock::duration::zero())
        return;
    const QSizeF margins(TimelineLayout::labelWidth + TimelineLayout::summaryWidth, TimelineLayout::axisHeight);
    const TimelineLayout layout(view_.store(), size() + margins, view_.shownRange());
    painter.translate(-layout.plot().topLeft());
    paintStrip(painter, layout, layout.plot());
}

} // namespace ocellus::panels
