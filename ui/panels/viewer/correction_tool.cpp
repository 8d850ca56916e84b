#include "engine/analysis/regions.h"
#include "ui/panels/viewer/tools.h"
#include "ui/render/outline.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

/// The ellipse with the end of its nearer axis at `position`.
Ellipse withAxisEndAt(const Ellipse& ellipse, Point grabbed, Point position)
{
    const auto [along, across] = ellipse.normalised(grabbed);
    const double length = std::max(std::hypot(position.x - ellipse.x, position.y - ellipse.y), 1.0F);
    const double direction = std::atan2(position.y - ellipse.y, position.x - ellipse.x) / degree;
    return Ellipse::withAxes({ellipse.x, ellipse.y}, length, std::abs(along) > std::abs(across) ? ellipse.b : ellipse.a,
                             direction, 1);
}

class CorrectionTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    using Tool::Tool;

    QString hint() const override
    {
        return error_.isEmpty()
                   ? tr("Click an object to add it. Drag one to move it, or its edge to resize it. Del deletes.")
                   : error_;
    }

    bool highlightsDetections() const override { return !drag_; }

    void press(const PointerEvent& pointer) override
    {
        error_.clear();
        const Detections& detections = pointer.shown.detections;
        const Table* first = detections.findIf(&Schema::isRound);
        if (!first) {
            error_ = tr("Add a Circles or an Ellipses step first. Corrections are made to what it finds.");
            return;
        }
        const std::optional<render::DetectionIndex> hovered = workspace().selectionModel().hovered();
        const Table* table = hovered && hovered->schema->isRound() ? detections.find(*hovered->schema) : nullptr;
        if (!table || pointer.modifiers & Qt::ShiftModifier) {
            drag_ = {&first->schema(), pointer.position, {pointer.position.x, pointer.position.y}};
            return;
        }
        const Ellipse outline = table->ellipses(pointer.shown.frame.pixelAspect()).at(hovered->index);
        const auto [along, across] = outline.normalised(pointer.position);
        const bool isOnRim = std::hypot(along, across) > std::max(1 - pointer.tolerance / outline.b, 0.7F);
        drag_ = {hovered->schema, pointer.position, outline, outline, !isOnRim};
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
        Ellipse& outline = drag_->outline;
        if (drag_->moves) {
            outline.x = drag_->original->x + pointer.position.x - drag_->start.x;
            outline.y = drag_->original->y + pointer.position.y - drag_->start.y;
        } else if (drag_->original && drag_->schema->shape == ShapeKind::Ellipse) {
            outline = withAxisEndAt(*drag_->original, drag_->start, pointer.position);
        } else {
            const double aspect = pointer.shown.frame.pixelAspect();
            const auto [along, across] = Ellipse::of({outline.x, outline.y, 1}, aspect).normalised(pointer.position);
            outline = Ellipse::of({outline.x, outline.y, std::max(std::hypot(along, across), 1.0F)}, aspect);
        }
    }

    void release(const PointerEvent& pointer) override
    {
        const std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
        const Table* table = drag ? pointer.shown.detections.find(*drag->schema) : nullptr;
        if (table && !drag->original)
            add(*drag, *table, pointer);
        else if (table && drag->hasBegun)
            change(*drag, *table, pointer.shown.frame);
    }

    bool handleKey(Qt::Key key) override { return key == Qt::Key_Escape && std::exchange(drag_, std::nullopt); }

    render::Overlay overlay(const FrameResult& shown, const render::ViewTransform& viewTransform) const override
    {
        render::Overlay overlay;
        if (drag_ && drag_->hasBegun) {
            const QPainterPath path = render::pathOf(drag_->outline, viewTransform);
            const UnitScale scale = UnitScale::of(shown);
            addOutline(overlay, path);
            render::addTextLabel(overlay, describeLength(2 * scale.length(drag_->outline.asCircle().radius), scale),
                                 {path.boundingRect().center().x(), path.boundingRect().bottom() + 6}, Qt::AlignTop,
                                 12);
        }
        return overlay;
    }

private:
    struct Drag {
        const Schema* schema;
        Point start;
        Ellipse outline;
        std::optional<Ellipse> original; ///< Empty when adding
        bool moves = false;
        bool hasBegun = false;
    };

    /// Fits an outline of about the dragged size to the edges. If there is none, uses the dragged circle as it is.
    void add(const Drag& drag, const Table& table, const PointerEvent& pointer)
    {
        // The pipeline may have changed since the shown result was made.
        const Pipeline& pipeline = workspace().pipeline();
        const auto step = std::ranges::find_if(
            pipeline, [&](const Step& any) { return any.enabled && any.operation->schema == drag.schema; });
        if (step == pipeline.end())
            return;
        const std::optional<ops::ClickedObject> object = pointer.objectAt(
            drag.start, *step, drag.hasBegun ? std::optional(drag.outline.asCircle().radius) : std::nullopt);
        if (object || drag.hasBegun)
            place(pointer.shown.frame, table, std::nullopt, object ? object->outline : drag.outline);
        else
            error_ = tr("No rim was found there. Drag from the centre to draw one anyway.");
    }

    /// The result may have been replaced during the drag, so look the outline up again.
    void change(const Drag& drag, const Table& table, const Frame& frame)
    {
        const std::vector<Ellipse> outlines = table.ellipses(frame.pixelAspect());
        if (const auto found = std::ranges::find(outlines, *drag.original); found != outlines.end())
            place(frame, table, static_cast<int>(found - outlines.begin()), drag.outline);
    }

    void place(const Frame& frame, const Table& table, std::optional<int> index, const Ellipse& outline)
    {
        const analysis::MeasurementSettings& measurementSettings = workspace().measurementSettings();
        const Box whole = Box::of(frame.image.shape().size());
        if (!analysis::isInRoi(measurementSettings.regions, {outline.x, outline.y}) ||
            !analysis::contains(analysis::regionFromBox(whole), {outline.x, outline.y}))
            error_ = tr("Its centre would be outside the measured area.");
        else if (measurementSettings.excludesOnEdges &&
                 analysis::touchesEdge(outline, whole, measurementSettings.regions))
            error_ = tr("It crosses an edge, and Exclude on edges is on.");
        else
            workspace().placeOutline(frame, table, index, outline);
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
