#pragma once

#include "ui/controllers/controllers.h"
#include "ui/controllers/playback.h"

class QAction;
class QMainWindow;
class QMenu;
class QToolBar;

namespace ocellus::panels {
class ViewerPanel;
}

namespace ocellus::shell {

class DocumentController;

/// Creates the actions of the main window's menu bar and tool bar.
class MainWindowActions : public QObject {
    Q_OBJECT

public:
    /// The objects that the actions operate on, and the actions and menus that panels provide.
    struct Targets {
        model::Workspace& workspace;
        controllers::Controllers& controllers;
        controllers::Playback& playback;
        DocumentController& documents;
        panels::ViewerPanel& viewer;
        QAction* addStep;
        QAction* runAll;
        QAction* record;
        QMenu* timeline;
        QMenu* lab;
        QMenu* panels;
    };

    MainWindowActions(QMainWindow& window, const Targets& targets);

private:
    void addFileMenu();
    void openExportDialog();
    void addEditMenu();
    void addViewMenu();
    void addDisplayActions(QMenu& menu);
    void addObjectActions(QMenu& menu);
    void addPlayMenu();
    void addPipelineMenu();
    void addDeviceMenu();
    void addHelpMenu();

    /// Enables `action` only while the current source has at least `frames` frames, and returns it.
    QAction* requireFrames(int frames, QAction* action);

    /// Adds an action that saves, exports or copies the workspace. It first applies any text that is still being typed,
    /// since a field does that only when it loses the focus, which no shortcut, menu or tool button takes.
    QAction* addOutputAction(QMenu& menu, const QString& label, QKeyCombination keys, const std::function<void()>& run);

    QAction* addToggle(QMenu& menu, const QString& label, QKeyCombination keys, const std::function<void(bool)>& set);
    void addTool(QAction* action, const QString& help = {});

    QMainWindow& window_;
    Targets targets_;
    QToolBar* toolBar_;
};

/// Applies the theme that the user last chose.
void applySavedTheme();

} // namespace ocellus::shell
