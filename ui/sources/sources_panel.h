#pragma once

#include "ui/style/panel.h"
#include "ui/workspace/engine_bridge.h"

namespace ocellus {

/// The files and folders that are open, and what the pipeline finds in each.
class SourcesPanel : public Panel {
    Q_OBJECT

public:
    SourcesPanel(Workspace& workspace, BatchCounter& batchCounter);

    /// Starts a survey, or cancels the one that is running.
    QAction* runAllAction() const { return runAll_; }

private:
    QAction* runAll_;
};

} // namespace ocellus
