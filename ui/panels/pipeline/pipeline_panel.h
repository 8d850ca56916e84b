#pragma once

#include "ui/controllers/kernel_manager.h"
#include "ui/controllers/preview_controller.h"
#include "ui/widgets/panel.h"

class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace ocellus::panels {

class StepCard;

/// Dock that lists the pipeline's steps from top to bottom, one StepCard each.
class PipelinePanel : public widgets::Panel {
    Q_OBJECT

public:
    PipelinePanel(model::Workspace& workspace, controllers::PreviewController& previews,
                  controllers::KernelManager& kernels);

    /// Opens the list of operations.
    QAction* addStepAction() const { return add_; }

private:
    void add(const OperationInfo& operation);

    /// Reuses existing cards where possible, so that they keep their timings and keyboard focus.
    void updateCards();
    StepCard* makeCard(int index);

    /// The number of cards above `position`.
    int dropIndexAt(QPoint position) const;
    void showDropIndicator(QPoint position);
    void showProblem(std::optional<int> step, const QString& message);

    model::Workspace& workspace_;
    const controllers::KernelManager& kernels_;
    QAction* add_;
    QScrollArea* scroller_;
    QVBoxLayout* list_;
    QLabel* hint_;
    QWidget* dropIndicator_;
    std::vector<StepCard*> cards_;
    std::weak_ptr<const controllers::Preview> lastUnmeasured_;
};

} // namespace ocellus::panels
