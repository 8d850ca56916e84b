#include "ui/timeline/timeline_panel.h"

#include "ui/style/widgets.h"
#include "ui/timeline/timeline_view.h"

#include <QToolButton>

namespace ocellus {

TimelinePanel::TimelinePanel(EngineBridge& engine) : Panel(tr("Timeline"))
{
    auto* view = new TimelineView;
    setWidget(view);

    auto* live = new QToolButton;
    live->setText(tr("Live"));
    live->setToolTip(tr("Follow the newest work"));
    live->setCheckable(true);
    live->setChecked(true);
    addToHeader(makeLabel(tr("Scroll to zoom, drag to move"), Role::Dim));
    addToHeader(live);

    connect(live, &QToolButton::clicked, view, &TimelineView::setLive);
    connect(view, &TimelineView::liveChanged, live, &QToolButton::setChecked);
    connect(&engine, &EngineBridge::spansArrived, view, [view](const std::vector<Span>& spans) { view->add(spans); });
}

} // namespace ocellus
