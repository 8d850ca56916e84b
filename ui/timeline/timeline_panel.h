#pragma once

#include "ui/style/panel.h"
#include "ui/workspace/engine_bridge.h"

class QMenu;

namespace ocellus {

class ElidedLabel;
class KernelTable;
class TimelineView;

/// What the decoders, the devices' queues and the encoder are doing, and what holds them up.
class TimelinePanel : public Panel {
    Q_OBJECT

public:
    TimelinePanel(Workspace& workspace, EngineBridge& engine);

    /// Its commands, for the menu bar.
    QMenu* menu() const { return menu_; }

    /// Both work in the background. A problem goes to the workspace's signal.
    void openTrace(const QString& path);
    void saveTrace(const QString& path);

private:
    void addCommands();
    void profile();

    Workspace& workspace_;
    EngineBridge& engine_;
    TimelineView* view_;
    KernelTable* kernels_;
    ElidedLabel* verdict_;
    QMenu* menu_;
    QTimer profileTimer_;
    bool isProfiling_ = false;
    SerialTaskQueue worker_{workspace_};
};

} // namespace ocellus
