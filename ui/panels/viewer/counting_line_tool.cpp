#include "ui/panels/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

class CountingLineTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    using Tool::Tool;

    QString hint() const override
    {
        return tr("Drag a line across the flow. Measure then shows how many objects cross it, and how often.");
    }

    void press(const PointerEvent& pointer) override { start_ = end_ = pointer.clampedToFrame(); }

    void move(const PointerEvent& pointer) override { end_ = pointer.clampedToFrame(); }

    void release(const PointerEvent& pointer) override
    {
        if (const std::optional<Point> start = std::exchange(start_, std::nullopt);
            start && std::hypot(end_.x - start->x, end_.y - start->y) >= pointer.tolerance)
            workspace().addCountingLine({start->x, start->y, end_.x, end_.y});
    }

    bool handleKey(Qt::Key key) override { return key == Qt::Key_Escape && std::exchange(start_, std::nullopt); }

    render::Overlay overlay(const FrameResult& /*shown*/, const render::ViewTransform& viewTransform) const override
    {
        render::Overlay overlay;
        if (start_) {
            QPainterPath path(viewTransform.toDevice(start_->x, start_->y));
            path.lineTo(viewTransform.toDevice(end_.x, end_.y));
            addOutline(overlay, path);
        }
        return overlay;
    }

private:
    std::optional<Point> start_;
    Point end_{};
};

} // namespace

std::unique_ptr<Tool> makeCountingLineTool(model::Workspace& workspace)
{
    return std::make_unique<CountingLineTool>(workspace);
}

} // namespace ocellus::panels
