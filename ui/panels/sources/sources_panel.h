#pragma once

#include "ui/controllers/engine_bridge.h"
#include "ui/widgets/panel.h"

namespace ocellus {

/// Dock that lists the open files and folders, with the number of detections in each.
class SourcesPanel : public Panel {
    Q_OBJECT

public:
    SourcesPanel(Workspace& workspace, BatchCounter& batchCounter);

    /// Starts the BatchCounter, or cancels it if it is running.
    QAction* runAllAction() const { return runAll_; }

private:
    QAction* runAll_;
};

} // namespace ocellus
