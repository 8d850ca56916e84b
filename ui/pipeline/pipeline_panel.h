#pragma once

#include "ui/style/panel.h"
#include "ui/workspace/engine_bridge.h"

class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace ocellus {

class StepCard;

/// The steps, from top to bottom.
class PipelinePanel : public Panel {
    Q_OBJECT

public:
    PipelinePanel(Workspace& workspace, EngineBridge& engine);

    /// Opens the list of operations.
    QAction* addStepAction() const { return add_; }

private:
    void add(const OperationInfo& operation);

    /// Cards are kept where they can be, with their times and their focus.
    void arrange();
    StepCard* makeCard(int index);

    /// How many cards lie above this place in the list.
    int gapAt(QPoint place) const;
    void markGap(QPoint place);
    void showProblem(std::optional<int> step, const QString& message);

    Workspace& workspace_;
    const KernelDesk& kernels_;
    QAction* add_;
    QScrollArea* scroller_;
    QVBoxLayout* list_;
    QLabel* hint_;
    QWidget* gapMark_;
    std::vector<StepCard*> cards_;
    std::weak_ptr<const Preview> lastFound_;
};

} // namespace ocellus
