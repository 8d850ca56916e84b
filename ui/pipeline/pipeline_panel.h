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
    void updateCards();
    StepCard* makeCard(int index);

    /// How many cards lie above this place in the list.
    int dropIndexAt(QPoint place) const;
    void showDropIndicator(QPoint place);
    void showProblem(std::optional<int> step, const QString& message);

    Workspace& workspace_;
    const KernelManager& kernels_;
    QAction* add_;
    QScrollArea* scroller_;
    QVBoxLayout* list_;
    QLabel* hint_;
    QWidget* dropIndicator_;
    std::vector<StepCard*> cards_;
    std::weak_ptr<const Preview> lastUnmeasured_;
};

} // namespace ocellus
