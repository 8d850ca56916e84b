#include "ui/panels/viewer/tools.h"
#include "ui/render/outline.h"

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
        const auto isClicked = [&](const ops::ClickedObject& example) {
            return example.outline.contains(pointer.position);
        };
        const FrameResult& shown = pointer.shown;
        if (exampleFrame_ != frameOf(shown))
            examples_.clear();
        exampleFrame_ = frameOf(shown);
        hasMissed_ = false;
        if (std::erase_if(examples_, isClicked) == 0) {
            const std::optional<int> existing = ops::stepIndexOf("circles", workspace().pipeline());
            const std::optional<ops::ClickedObject> object =
                pointer.objectAt(pointer.position, existing ? workspace().pipeline()[*existing]
                                                            : Step{&findOperation(ops::catalogue(), "circles")});
            hasMissed_ = !object;
            if (!object)
                return;
            examples_.push_back(*object);
        }
        if (!examples_.empty())
            workspace().configureFromExamples(examples_, shown.frame.image.shape().size());
    }

    render::Overlay overlay(const FrameResult& shown, const render::ViewTransform& viewTransform) const override
    {
        render::Overlay overlay;
        if (exampleFrame_ != frameOf(shown))
            return overlay;
        for (const ops::ClickedObject& example : examples_)
            addOutline(overlay, render::pathOf(example.outline, viewTransform));
        return overlay;
    }

private:
    using FrameKey = std::pair<std::string, int>;

    static FrameKey frameOf(const FrameResult& shown) { return {shown.frame.source, shown.frame.index}; }

    std::vector<ops::ClickedObject> examples_;
    FrameKey exampleFrame_;
    bool hasMissed_ = false;
};

} // namespace

std::unique_ptr<Tool> makeTeachingTool(model::Workspace& workspace)
{
    return std::make_unique<TeachingTool>(workspace);
}

} // namespace ocellus::panels
