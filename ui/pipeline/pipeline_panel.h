#pragma once

#include "ui/style/panel.h"
#include "ui/workspace/engine_bridge.h"

class QLabel;
class QMenu;
class QScrollArea;
class QVBoxLayout;

namespace ocellus {

class StepCard;

/// The steps, from top to bottom.
class PipelinePanel : public Panel {
    Q_OBJECT

public:
    PipelinePanel(Workspace& workspace, EngineBridge& engine);

    /// Lists the operations; choosing one adds it as a step.
    QMenu* addMenu() const { return addMenu_; }

private:
    void fillAddMenu();
    void rebuild();
    void showProblem(std::optional<int> step, const QString& message);

    Workspace& workspace_;
    QMenu* addMenu_;
    QScrollArea* scroller_;
    QVBoxLayout* list_;
    QLabel* hint_;
    std::vector<StepCard*> cards_;
};

} // namespace ocellus
