#include "engine/analysis/regions.h"
#include "ui/panels/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

class CorrectionTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    using Tool::Tool;

    QString hint() const override
    {
        return error_.isEmpty()
                   ? tr("Click to add a circle. Drag one to move it, or its edge to resize it. Del deletes.")
                   : error_;
    }

    bool highlightsDetections() const override { return !drag_; }

    void press(const PointerEvent& pointer) override
    {
        error_.clear();
        const Table* table = pointer.shown.detections.find(ShapeKind::Circle);
        if (!table) {
            error_ = tr("Add a Circles step first. Corrections are made to what it finds.");
            return;
        }
        const std::optional<render::DetectionIndex> hovered = workspace().selectionModel().hovered();
        const auto [x, y] = pointer.position;
        if (!hovered || hovered->schema != &table->schema() || pointer.modifiers & Qt::ShiftModifier) {
            drag_ = {.start = pointer.position, .circle = {x, y, 0}};
            return;
        }
        const Circle circle = table->shapesAs<Circle>().at(hovered->index);
        const bool isOnRim = pointer.distanceTo({circle.x, circle.y}) >
                             std::max(circle.radius - pointer.tolerance, 0.7F * circle.radius);
        drag_ = {pointer.position, circle, circle, !isOnRim};
        if (pointer.modifiers & Qt::ControlModifier)
            workspace().selectionModel().toggle(*hovered);
        else
            workspace().selectionModel().select({hovered->schema, {hovered->index}});
    }

    void move(const PointerEvent& pointer) override
    {
        if (!drag_ || (!drag_->hasBegun && pointer.distanceTo(drag_->start) < pointer.tolerance / 2))
            return;
        drag_->hasBegun = true;
        Circle& circle = drag_->circle;
        if (drag_->moves) {
            circle.x = drag_->original->x + pointer.position.x - drag_->start.x;
            circle.y = drag_->original->y + pointer.position.y - drag_->start.y;
        } else {
            circle.radius = std::max(pointer.distanceTo({circle.x, circle.y}), 1.0F);
        }
    }

    void release(const PointerEvent& pointer) override
    {
        const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
        if (!drag || !pointer.shown.detections.find(ShapeKind::Circle))
            return;
        if (!drag->original)
            add(*drag, pointer);
        else if (drag->hasBegun)
            change(*drag, pointer.shown);
    }

    bool handleKey(Qt::Key key) override { return key == Qt::Key_Escape && std::exchange(drag_, std::nullopt); }

    render::Overlay overlay(const FrameResult& shown, const render::ViewTransform& viewTransform) const override
    {
        render::Overlay overlay;
        if (drag_ && drag_->hasBegun) {
            const Circle& circle = drag_->circle;
            const UnitScale scale = UnitScale::of(shown);
            addRing(overlay, circle, viewTransform);
            render::addTextLabel(overlay, describeLength(2 * scale.length(circle.radius), scale),
                                 viewTransform.toDevice(circle.x, circle.y + circle.radius) + QPointF(0, 6),
                                 Qt::AlignTop, 12);
        }
        return overlay;
    }

private:
    struct Drag {
        Point start;
        Circle circle;
        std::optional<Circle> original; ///< Empty when adding a circle
        bool moves = false;
        bool hasBegun = false;
    };

    /// Fits a circle to the edges, starting from the dragged radius. If no fit is found, uses the dragged circle as is.
    void add(const Drag& drag, const PointerEvent& pointer)
    {
        const std::optional<Circle> rim =
            pointer.fitCircleAround(drag.start, drag.hasBegun ? std::optional(drag.circle.radius) : std::nullopt);
        if (rim || drag.hasBegun)
            placeCircle(pointer.shown, std::nullopt, rim.value_or(drag.circle));
        else
            error_ = tr("No circle edge was found there. Drag from the centre to draw a circle anyway.");
    }

    /// The result may have been replaced during the drag, so look the circle up again.
    void change(const Drag& drag, const FrameResult& shown)
    {
        const std::vector<Circle> circles = shown.detections.find(ShapeKind::Circle)->shapesAs<Circle>();
        if (const auto found = std::ranges::find(circles, *drag.original); found != circles.end())
            placeCircle(shown, static_cast<int>(found - circles.begin()), drag.circle);
    }

    void placeCircle(const FrameResult& shown, std::optional<int> index, const Circle& circle)
    {
        const analysis::MeasurementSettings& measurementSettings = workspace().measurementSettings();
        const Box frame = Box::of(shown.frame.image.shape().size());
        if (!analysis::isInRoi(measurementSettings.regions, {circle.x, circle.y}) ||
            !analysis::contains(analysis::regionFromBox(frame), {circle.x, circle.y}))
            error_ = tr("Its centre would be outside the measured area.");
        else if (measurementSettings.excludesOnEdges &&
                 analysis::touchesEdge(circle, frame, measurementSettings.regions))
            error_ = tr("It crosses an edge, and Exclude on edges is on.");
        else
            workspace().placeCircle(shown, index, circle);
    }

    std::optional<Drag> drag_;
    QString error_;
};

} // namespace

std::unique_ptr<Tool> makeCorrectionTool(model::Workspace& workspace)
{
    return std::make_unique<CorrectionTool>(workspace);
}

} // namespace ocellus::panels
