#pragma once

#include "ui/workspace/playback.h"

#include <QMainWindow>

namespace ocellus {

/// Owns the workspace and the bridge to the engine, and wires the panels to them. Files can be dropped anywhere on it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const std::string& deviceSpec = "auto");
    ~MainWindow() override;

    Workspace& workspace() { return workspace_; }
    EngineBridge& engine() { return engine_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QDockWidget* makeInspector();

    Workspace workspace_;
    EngineBridge engine_;
    Playback playback_;
};

} // namespace ocellus
