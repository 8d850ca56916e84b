#pragma once

#include "ui/workspace/playback.h"

class QAction;
class QMainWindow;
class QMenu;
class QToolBar;

namespace ocellus {

class ViewerPanel;

/// Fills a window's menu bar and tool bar.
class Commands : public QObject {
    Q_OBJECT

public:
    struct Targets {
        Workspace& workspace;
        EngineBridge& engine;
        Playback& playback;
        ViewerPanel& viewer;
        QMenu* addStep;
    };

    Commands(QMainWindow& window, const Targets& targets);

private:
    void addFileMenu();
    void addViewMenu();
    void addObjectCommands(QMenu& menu);
    void addPlayMenu();
    void addPipelineMenu();
    void addDeviceMenu();
    void addHelpMenu();

    /// Enabled only while the current source has at least so many frames.
    QAction* needingFrames(int frames, QAction* action);

    void chooseFiles();
    void chooseFolder();

    QMainWindow& window_;
    Targets to_;
    QToolBar* tools_;
};

/// Applies the theme that the person last chose.
void applyChosenTheme();

} // namespace ocellus
