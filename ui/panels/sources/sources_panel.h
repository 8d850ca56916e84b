#pragma once

#include "ui/controllers/batch_counter.h"
#include "ui/widgets/panel.h"

namespace ocellus::panels {

/// Dock that lists the open files and folders, with the number of detections in each.
class SourcesPanel : public widgets::Panel {
    Q_OBJECT

public:
    SourcesPanel(model::Workspace& workspace, controllers::BatchCounter& batchCounter);

    /// Starts the BatchCounter, or cancels it if it is running.
    QAction* runAllAction() const { return runAll_; }

private:
    QAction* runAll_;
};

} // namespace ocellus::panels
