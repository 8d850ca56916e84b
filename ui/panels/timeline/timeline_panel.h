#pragma once

#include "ui/controllers/device_controller.h"
#include "ui/widgets/panel.h"

class QAbstractButton;
class QMenu;

namespace ocellus::widgets {
class ElidedLabel;
}

namespace ocellus::panels {

class KernelTable;
class TimelineView;

/// Profiler panel: shows the activity of the decoders, device queues and encoder, and names the bottleneck.
class TimelinePanel : public widgets::Panel {
    Q_OBJECT

public:
    TimelinePanel(model::Workspace& workspace, controllers::DeviceController& devices);

    /// The panel's actions, for the menu bar.
    QMenu* menu() const { return menu_; }

    /// Both run in the background, and report errors through Workspace::errorOccurred.
    void openTrace(const QString& path);
    void saveTrace(const QString& path);

private:
    void createActions();
    void setFolded(bool isFolded);
    void profile();

    model::Workspace& workspace_;
    controllers::DeviceController& devices_;
    TimelineView* view_;
    QAbstractButton* strip_;
    KernelTable* kernels_;
    QAction* fold_ = nullptr;
    widgets::ElidedLabel* diagnosis_;
    QMenu* menu_;
    QTimer profileTimer_;
    bool isProfiling_ = false;
    model::SerialTaskQueue worker_{workspace_};
};

} // namespace ocellus::panels
