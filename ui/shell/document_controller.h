#pragma once

#include "ui/workspace/workspace_store.h"

class QMimeData;

namespace ocellus {

class KernelManager;
class Notice;

/// Opens whatever the person brings, saves the workspace, and asks before unsaved work is lost.
class DocumentController : public QObject {
    Q_OBJECT

public:
    /// It keeps the window's title.
    DocumentController(Workspace& workspace, KernelManager& kernels, QWidget& window);

    WorkspaceStore& store() { return store_; }

    /// Sources, a workspace, a pipeline or a trace.
    void open(const QStringList& paths);

    /// Files, or a picture with no file.
    static bool canOpen(const QMimeData& data);
    void open(const QMimeData& data);
    void paste();

    void newWorkspace();

    /// False if it was cancelled or failed.
    bool save();
    bool saveAs();

    /// Offers to save first, if there is anything to.
    bool maybeSave();

    /// In that strip, if a window did not close properly.
    void offerRecovery(Notice& notice);

Q_SIGNALS:
    void traceOpened(const QString& path);

private:
    void updateTitle();
    bool maybeSaveKernels();

    Workspace& workspace_;
    KernelManager& kernels_;
    QWidget& window_;
    WorkspaceStore store_;
};

bool isWorkspaceFile(const QString& path);

} // namespace ocellus
