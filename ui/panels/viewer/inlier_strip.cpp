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
        setVisible(!scan_.inliers().empty());
        update();
    });
    connect(&workspace, &model::Workspace::frameChanged, this, qOverload<>(&QWidget::update));
}

double InlierStrip::xOf(double frame) const
{
    return inset + frame * (width() - 2 * inset) / static_cast<double>(scan_.inliers().size() - 1);
}

int InlierStrip::frameAt(double x) const
{
    const auto last = static_cast<int>(scan_.inliers().size()) - 1;
    return std::clamp(qRound((x - inset) * last / (width() - 2 * inset)), 0, last);
}

void InlierStrip::paintEvent(QPaintEvent* /*event*/)
{
    const std::vector<std::optional<int>>& inliers = scan_.inliers();
    if (inliers.empty())
        return;
    QPainter painter(this);
    const int maxInliers = std::max(std::ranges::max(inliers).value_or(0), 1);
    // Each column shows the maximum over its frames, so that a brief appearance in a long video stays visible.
    for (int x = inset; x <= width() - inset; ++x) {
        const std::optional<int> best =
            *std::max_element(inliers.begin() + frameAt(x - 0.5), inliers.begin() + frameAt(x + 0.5) + 1);
        const int bar = best > 0 ? 2 + (height() - 2) * *best / maxInliers : 1;
        if (best)
            painter.fillRect(x, height() - bar, 1, bar,
                             best > 0 ? QColor(workspace_.appearance().styleOf(ops::objectSchema).colour)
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
    if (scan_.inliers().empty())
        return;
    const int frame = frameAt(event->position().x());
    const std::optional<int> inliers = scan_.inliers().at(frame);
    setToolTip(inliers ? tr("Frame %1: %2 inliers").arg(frame).arg(*inliers)
                       : tr("Frame %1 has not been searched yet").arg(frame));
    if (event->buttons() & Qt::LeftButton)
        workspace_.showFrame(frame);
}

} // namespace ocellus::panels
