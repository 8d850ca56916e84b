#pragma once

#include "ui/controllers/controllers.h"
#include "ui/controllers/playback.h"
#include "ui/shell/document_controller.h"

#include <QMainWindow>

class QTabBar;

namespace ocellus::shell {

/// The application window. Owns the Workspace and the Controllers, and connects the panels to them. Files can be
/// dropped anywhere on it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const std::string& deviceSpec = "auto");
    ~MainWindow() override;

    model::Workspace& workspace() { return workspace_; }
    controllers::Controllers& controllers() { return controllers_; }
    DocumentController& documents() { return documents_; }

    /// Restores the last window's geometry and dock layout, and offers to recover unsaved work after a crash.
    void resume();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// The inspector is the tabbed dock that holds Results, Measure, Display, Devices and Lab.
    QDockWidget* makeInspector(QWidget* lab);
    void widenInspectorForLab(bool isLab);
    QMenu* makePanelMenu();
    void resetLayout();

    model::Workspace workspace_;
    controllers::Controllers controllers_;
    controllers::Playback playback_;
    DocumentController documents_;
    widgets::Notice* recoveryNotice_ = nullptr;
    QTabBar* tabs_ = nullptr;
    std::optional<int> normalInspectorWidth_; ///< Set while the inspector is widened for the Lab tab
    QDockWidget *pipeline_ = nullptr, *sources_ = nullptr, *inspector_ = nullptr, *timeline_ = nullptr;
};

} // namespace ocellus::shell
