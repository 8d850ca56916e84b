#pragma once

#include "ui/model/workspace_store.h"

class QMimeData;

namespace ocellus::controllers {
class KernelManager;
}
namespace ocellus::widgets {
class Notice;
}

namespace ocellus::shell {

/// Implements the New, Open, Paste and Save commands, and asks before unsaved work is discarded.
class DocumentController : public QObject {
    Q_OBJECT

public:
    /// Also keeps the title of `window` up to date.
    DocumentController(model::Workspace& workspace, controllers::KernelManager& kernels, QWidget& window);

    model::WorkspaceStore& store() { return store_; }

    /// Opens any mix of sources, a workspace, a pipeline and a trace.
    void open(const QStringList& paths);

    /// Whether dropped or pasted data holds files or an image.
    static bool canOpen(const QMimeData& data);
    void open(const QMimeData& data);
    void paste();

    void newWorkspace();

    /// Both return false if the user cancelled or saving failed.
    bool save();
    bool saveAs();

    /// Offers to save any unsaved work. Returns whether it is safe to discard the workspace.
    bool maybeSave();

    /// If an earlier window crashed with unsaved work, offers in `notice` to recover it.
    void offerRecovery(widgets::Notice& notice);

Q_SIGNALS:
    void traceOpened(const QString& path);

private:
    void updateTitle();
    bool maybeSaveKernels();

    model::Workspace& workspace_;
    controllers::KernelManager& kernels_;
    QWidget& window_;
    model::WorkspaceStore store_;
};

bool isWorkspaceFile(const QString& path);
bool isTraceFile(const QString& path);

} // namespace ocellus::shell
