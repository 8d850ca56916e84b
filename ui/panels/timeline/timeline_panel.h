#pragma once

#include "ui/controllers/engine_bridge.h"
#include "ui/widgets/panel.h"

class QMenu;

namespace ocellus {

class ElidedLabel;
class KernelTable;
class TimelineView;

/// Profiler panel: shows the activity of the decoders, device queues and encoder, and names the bottleneck.
class TimelinePanel : public Panel {
    Q_OBJECT

public:
    TimelinePanel(Workspace& workspace, EngineBridge& engine);

    /// The panel's actions, for the menu bar.
    QMenu* menu() const { return menu_; }

    /// Both run in the background, and report errors through Workspace::errorOccurred.
    void openTrace(const QString& path);
    void saveTrace(const QString& path);

private:
    void createActions();
    void profile();

    Workspace& workspace_;
    EngineBridge& engine_;
    TimelineView* view_;
    KernelTable* kernels_;
    ElidedLabel* diagnosis_;
    QMenu* menu_;
    QTimer profileTimer_;
    bool isProfiling_ = false;
    SerialTaskQueue worker_{workspace_};
};

} // namespace ocellus
