#include "ui/panels/viewer/tools.h"

#include <QCoreApplication>

namespace ocellus::panels {
namespace {

class TeachingTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(Tools)

public:
    using Tool::Tool;

    QString hint() const override
    {
        if (hasMissed_)
            return tr("No circle edge was found there. Click inside a clearer circle.");
        return examples_.empty() ? tr("Click inside a small circle and a large one, to find those like them.")
                                 : tr("Click any circle that is still missed. Click an example again to remove it.");
    }

    void press(const PointerEvent& pointer) override
    {
        const auto isClicked = [&](const model::Workspace::Example& example) {
            return pointer.distanceTo({example.circle.x, example.circle.y}) < example.circle.radius;
        };
        const FrameResult& shown = pointer.shown;
        if (exampleFrame_ != frameOf(shown))
            examples_.clear();
        exampleFrame_ = frameOf(shown);
        hasMissed_ = false;
        if (std::erase_if(examples_, isClicked) == 0) {
            const std::optional<Circle> rim = pointer.fitCircleAround(pointer.position);
            hasMissed_ = !rim;
            if (!rim)
                return;
            examples_.push_back({*rim, analysis::polarityOf(shown.image, mapped(*rim, shown.mapping.inverse()))});
        }
        if (!examples_.empty())
            workspace().configureFromExamples(examples_, shown.frame.image.shape().size());
    }

    render::Overlay overlay(const FrameResult& shown, const render::ViewTransform& viewTransform) const override
    {
        render::Overlay overlay;
        if (exampleFrame_ != frameOf(shown))
            return overlay;
        for (const model::Workspace::Example& example : examples_)
            addRing(overlay, example.circle, viewTransform);
        return overlay;
    }

private:
    using FrameKey = std::pair<std::string, int>;

    static FrameKey frameOf(const FrameResult& shown) { return {shown.frame.source, shown.frame.index}; }

    std::vector<model::Workspace::Example> examples_;
    FrameKey exampleFrame_;
    bool hasMissed_ = false;
};

} // namespace

std::unique_ptr<Tool> makeTeachingTool(model::Workspace& workspace)
{
    return std::make_unique<TeachingTool>(workspace);
}

} // namespace ocellus::panels
