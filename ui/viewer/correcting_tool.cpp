#include "engine/measure/regions.h"
#include "ui/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus {
namespace {

class CorrectingTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    using Tool::Tool;

    QString hint() const override
    {
        return trouble_.isEmpty()
                   ? tr("Click to add a circle. Drag one to move it, or its rim to size it. Del deletes.")
                   : trouble_;
    }

    bool pointsAtFindings() const override { return !drag_; }

    void press(const Pointer& pointer) override
    {
        trouble_.clear();
        if (!pointer.shown.findings.circles) {
            trouble_ = tr("Add a Circles step first. Corrections are made to what it finds.");
            return;
        }
        const std::optional<FindingIndex> hovered = workspace().focus().hovered();
        const auto [x, y] = pointer.place;
        if (!hovered || hovered->layer != Layer::Circles || pointer.modifiers & Qt::ShiftModifier) {
            drag_ = {.start = pointer.place, .circle = {x, y, 0}};
            return;
        }
        const Circle circle = pointer.shown.findings.circles->at(hovered->index);
        const bool isOnRim =
            pointer.distanceTo({circle.x, circle.y}) > std::max(circle.radius - pointer.reach, 0.7F * circle.radius);
        drag_ = {pointer.place, circle, circle, !isOnRim};
        if (pointer.modifiers & Qt::ControlModifier)
            workspace().focus().toggle(*hovered);
        else
            workspace().focus().select({Layer::Circles, {hovered->index}});
    }

    void move(const Pointer& pointer) override
    {
        if (!drag_ || (!drag_->hasBegun && pointer.distanceTo(drag_->start) < pointer.reach / 2))
            return;
        drag_->hasBegun = true;
        Circle& circle = drag_->circle;
        if (drag_->moves) {
            circle.x = drag_->original->x + pointer.place.x - drag_->start.x;
            circle.y = drag_->original->y + pointer.place.y - drag_->start.y;
        } else {
            circle.radius = std::max(pointer.distanceTo({circle.x, circle.y}), 1.0F);
        }
    }

    void release(const Pointer& pointer) override
    {
        const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
        if (drag && pointer.shown.findings.circles && !drag->original)
            add(*drag, pointer);
        else if (drag && pointer.shown.findings.circles && drag->hasBegun)
            change(*drag, pointer.shown);
    }

    bool take(Qt::Key key) override { return key == Qt::Key_Escape && std::exchange(drag_, std::nullopt); }

    Drawing drawing(const FrameResult& shown, const Placement& placement) const override
    {
        Drawing drawing;
        if (drag_ && drag_->hasBegun) {
            const Circle& circle = drag_->circle;
            const Scale scale = Scale::of(shown);
            addRing(drawing, circle, placement);
            addTag(drawing, describeLength(2 * scale.length(circle.radius), scale),
                   placement.place(circle.x, circle.y + circle.radius) + QPointF(0, 6), Qt::AlignTop, 12);
        }
        return drawing;
    }

private:
    struct Drag {
        Point start;
        Circle circle;
        std::optional<Circle> original; ///< None for a new one
        bool moves = false;
        bool hasBegun = false;
    };

    /// A drag says about how large it is, and stands as it is where there is no rim.
    void add(const Drag& drag, const Pointer& pointer)
    {
        const std::optional<Circle> rim =
            pointer.rimRound(drag.start, drag.hasBegun ? std::optional(drag.circle.radius) : std::nullopt);
        if (rim || drag.hasBegun)
            place(pointer.shown, std::nullopt, rim.value_or(drag.circle));
        else
            trouble_ = tr("There is no rim round that place. Drag from the centre to draw a circle anyway.");
    }

    /// The result may have been replaced during the drag, so the circle is looked up again.
    void change(const Drag& drag, const FrameResult& shown)
    {
        const std::vector<Circle>& circles = *shown.findings.circles;
        if (const auto found = std::ranges::find(circles, *drag.original); found != circles.end())
            place(shown, static_cast<int>(found - circles.begin()), drag.circle);
    }

    void place(const FrameResult& shown, std::optional<int> index, const Circle& circle)
    {
        const Protocol& protocol = workspace().protocol();
        const Box frame = Box::of(shown.frame.image.shape().size());
        if (!counts(protocol.regions, {circle.x, circle.y}) || !contains(regionOver(frame), {circle.x, circle.y}))
            trouble_ = tr("Its centre would lie outside what is measured.");
        else if (protocol.dropsCut && isCut(circle, frame, protocol.regions))
            trouble_ = tr("The border cuts it, and such circles are being left out.");
        else
            workspace().placeCircle(shown, index, circle);
    }

    std::optional<Drag> drag_;
    QString trouble_;
};

} // namespace

std::unique_ptr<Tool> makeCorrectingTool(Workspace& workspace)
{
    return std::make_unique<CorrectingTool>(workspace);
}

} // namespace ocellus
