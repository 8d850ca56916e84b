#include "ui/panels/viewer/inlier_strip.h"

#include "engine/ops/match/object_match.h"
#include "ui/widgets/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace ocellus::panels {
namespace {

/// Half the width of the frame slider's handle, so that the strip lines up with the slider.
constexpr int inset = 7;

} // namespace

InlierStrip::InlierStrip(model::Workspace& workspace, const controllers::ObjectScan& scan)
    : workspace_(workspace), scan_(scan)
{
    setAccessibleName(tr("Inliers over time"));
    setFixedHeight(26);
    setMouseTracking(true);
    setCursor(Qt::PointingHandCursor);
    hide();
    connect(&scan, &controllers::ObjectScan::changed, this, [this] {
        setVisible(!scan_.matches().empty());
        update();
    });
    connect(&workspace, &model::Workspace::frameChanged, this, qOverload<>(&QWidget::update));
}

double InlierStrip::xOf(double frame) const
{
    return inset + frame * (width() - 2 * inset) / static_cast<double>(scan_.matches().size() - 1);
}

int InlierStrip::frameAt(double x) const
{
    const auto last = static_cast<int>(scan_.matches().size()) - 1;
    return std::clamp(qRound((x - inset) * last / (width() - 2 * inset)), 0, last);
}

void InlierStrip::paintEvent(QPaintEvent* /*event*/)
{
    const std::vector<std::optional<controllers::FrameMatch>>& matches = scan_.matches();
    if (matches.empty())
        return;
    QPainter painter(this);
    const int maxInliers = std::max(std::ranges::max(matches).value_or(controllers::FrameMatch()).inliers, 1);
    // Each column shows the maximum over its frames, so that a brief appearance in a long video stays visible.
    for (int x = inset; x <= width() - inset; ++x) {
        const std::optional<controllers::FrameMatch> best =
            *std::max_element(matches.begin() + frameAt(x - 0.5), matches.begin() + frameAt(x + 0.5) + 1);
        if (!best)
            continue;
        constexpr int lowestBar = 4;
        const int bar = best->isFound ? lowestBar + (height() - lowestBar) * best->inliers / maxInliers : 1;
        painter.fillRect(x, height() - bar, 1, bar,
                         best->isFound ? QColor(workspace_.appearance().styleOf(ops::objectSchema).colour)
                                       : widgets::colours().dim);
    }
    painter.fillRect(qRound(xOf(workspace_.frame())), 0, 1, height(), widgets::colours().text);
}

void InlierStrip::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void InlierStrip::mouseMoveEvent(QMouseEvent* event)
{
    if (scan_.matches().empty())
        return;
    const int frame = frameAt(event->position().x());
    const std::optional<controllers::FrameMatch> match = scan_.matches().at(frame);
    if (!match)
        setToolTip(tr("Frame %1 has not been searched yet").arg(frame));
    else if (match->isFound)
        setToolTip(tr("Frame %1: found, with %2 inliers").arg(frame).arg(match->inliers));
    else
        setToolTip(tr("Frame %1: not found").arg(frame));
    if (event->buttons() & Qt::LeftButton)
        workspace_.showFrame(frame);
}

} // namespace ocellus::panels
