#pragma once

#include "ui/widgets/panel.h"
#include "ui/workspace/engine_bridge.h"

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
