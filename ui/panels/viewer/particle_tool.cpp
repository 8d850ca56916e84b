#include "ui/panels/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

class ParticleTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    using Tool::Tool;

    QString hint() const override
    {
        return problem_.isEmpty()
                   ? tr("Drag across a particle to split it, or from one into another to merge them. Del deletes.")
                   : problem_;
    }

    bool highlightsDetections() const override { return stroke_.size() < 2; }

    void press(const PointerEvent& pointer) override
    {
        problem_.clear();
        stroke_ = {pointer.position};
    }

    void move(const PointerEvent& pointer) override
    {
        if (!stroke_.empty() && pointer.distanceTo(stroke_.back()) >= pointer.tolerance)
            stroke_.push_back(pointer.position);
    }

    void release(const PointerEvent& pointer) override
    {
        std::vector<Point> stroke = std::exchange(stroke_, {});
        const Table* table = pointer.shown.detections.find(ShapeKind::Particle);
        if (!table) {
            problem_ = tr("Add a Particles step first. Corrections are made to what it finds.");
        } else if (stroke.size() == 1) {
            select(pointer.modifiers);
        } else if (!stroke.empty()) {
            stroke.push_back(pointer.position);
            edit(*table, pointer.shown.frame, stroke);
        }
    }

    bool handleKey(Qt::Key key) override { return key == Qt::Key_Escape && !std::exchange(stroke_, {}).empty(); }

    render::Overlay overlay(const FrameResult& /*shown*/, const render::ViewTransform& viewTransform) const override
    {
        QPolygonF line;
        for (const Point point : stroke_)
            line << viewTransform.toDevice(point.x, point.y);
        QPainterPath path;
        path.addPolygon(line);
        render::Overlay overlay;
        addOutline(overlay, path);
        return overlay;
    }

private:
    void select(Qt::KeyboardModifiers modifiers)
    {
        model::SelectionModel& selection = workspace().selectionModel();
        if (const std::optional<render::DetectionIndex> hovered = selection.hovered(); !hovered)
            selection.clear();
        else if (modifiers & Qt::ControlModifier)
            selection.toggle(*hovered);
        else
            selection.select({hovered->schema, {hovered->index}});
    }

    /// A stroke whose ends lie in two particles merges them. Any other cuts.
    void edit(const Table& table, const Frame& frame, const std::vector<Point>& stroke)
    {
        using analysis::ParticleEdit;
        for (const ParticleEdit& candidate : {ParticleEdit{ParticleEdit::Kind::Merge, {stroke.front(), stroke.back()}},
                                              ParticleEdit{ParticleEdit::Kind::Split, stroke}}) {
            if (Table trial = table; candidate.applyTo(trial, {})) {
                workspace().editParticles(frame, table.schema(), candidate);
                return;
            }
        }
        problem_ = tr("To split a particle, start and end the line outside it.");
    }

    std::vector<Point> stroke_;
    QString problem_;
};

} // namespace

std::unique_ptr<Tool> makeParticleTool(model::Workspace& workspace)
{
    return std::make_unique<ParticleTool>(workspace);
}

} // namespace ocellus::panels
