#include "ui/panels/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

class RulerTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    using Tool::Tool;
    ~RulerTool() override { workspace().setRuler(std::nullopt); }

    QString hint() const override
    {
        return tr("Drag a line to measure it, or to set the scale. Shift keeps it horizontal or vertical.");
    }

    void press(const PointerEvent& pointer) override
    {
        anchor_ = pointer.clampedToFrame();
        if (const std::optional<Segment>& ruler = workspace().ruler()) {
            const Point first{ruler->x1, ruler->y1};
            const Point second{ruler->x2, ruler->y2};
            if (pointer.distanceTo(first) <= pointer.tolerance)
                anchor_ = second;
            else if (pointer.distanceTo(second) <= pointer.tolerance)
                anchor_ = first;
        }
    }

    void move(const PointerEvent& pointer) override
    {
        if (!anchor_ || pointer.distanceTo(*anchor_) < pointer.tolerance)
            return;
        Point end = pointer.clampedToFrame();
        if (pointer.modifiers & Qt::ShiftModifier)
            end = std::abs(end.x - anchor_->x) > std::abs(end.y - anchor_->y) ? Point{end.x, anchor_->y}
                                                                              : Point{anchor_->x, end.y};
        if (end != *anchor_)
            workspace().setRuler(Segment{anchor_->x, anchor_->y, end.x, end.y});
    }

    void release(const PointerEvent& /*pointer*/) override { anchor_.reset(); }

    render::Overlay overlay(const FrameResult& shown, const render::ViewTransform& viewTransform) const override
    {
        render::Overlay overlay;
        const std::optional<Segment>& ruler = workspace().ruler();
        if (!ruler)
            return overlay;
        const QLineF line(viewTransform.toDevice(ruler->x1, ruler->y1), viewTransform.toDevice(ruler->x2, ruler->y2));
        const QLineF across = line.normalVector().unitVector();
        const QPointF arm = 6 * (across.p2() - across.p1());
        QPainterPath path;
        for (const QLineF& part :
             {line, QLineF(line.p1() - arm, line.p1() + arm), QLineF(line.p2() - arm, line.p2() + arm)})
            path.addPolygon(QPolygonF({part.p1(), part.p2()}));
        addOutline(overlay, path);
        const UnitScale scale = UnitScale::of(shown);
        render::addTextLabel(overlay, describeLength(scale.length(ruler->x2 - ruler->x1, ruler->y2 - ruler->y1), scale),
                             line.center() + QPointF(8, 8), Qt::AlignLeft | Qt::AlignTop, 12);
        return overlay;
    }

private:
    std::optional<Point> anchor_; ///< The end that stays fixed while the other is dragged
};

} // namespace

std::unique_ptr<Tool> makeRulerTool(model::Workspace& workspace)
{
    return std::make_unique<RulerTool>(workspace);
}

} // namespace ocellus::panels
