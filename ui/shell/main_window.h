#pragma once

#include "ui/shell/document_controller.h"
#include "ui/workspace/playback.h"

#include <QMainWindow>

class QTabBar;

namespace ocellus {

/// Owns the workspace and the bridge to the engine, and wires the panels to them. Files can be dropped anywhere on it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const std::string& deviceSpec = "auto");
    ~MainWindow() override;

    Workspace& workspace() { return workspace_; }
    EngineBridge& engine() { return engine_; }
    DocumentController& documents() { return documents_; }

    /// Takes up where the last window left off: its size and its panels, and any work that it lost.
    void resume();

protected:
    bool focusNextPrevChild(bool next) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QDockWidget* makeInspector(QWidget* lab);
    void widenInspectorForLab(bool isLab);
    QMenu* makePanelMenu();
    void resetLayout();

    Workspace workspace_;
    EngineBridge engine_;
    Playback playback_;
    DocumentController documents_;
    Notice* recoveryNotice_ = nullptr;
    QTabBar* tabs_ = nullptr;
    std::optional<int> normalInspectorWidth_; ///< The inspector's, while the lab has widened it
    QDockWidget *pipeline_ = nullptr, *sources_ = nullptr, *inspector_ = nullptr, *timeline_ = nullptr;
};

} // namespace ocellus
