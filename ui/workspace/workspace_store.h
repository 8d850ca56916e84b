#pragma once

#include "ui/workspace/workspace.h"

#include <QTimer>

class QLockFile;

namespace ocellus {

/// The workspace's file, and a spare copy of unsaved work that outlives a crash. Problems go to the workspace's signal.
class WorkspaceStore : public QObject {
    Q_OBJECT

public:
    explicit WorkspaceStore(Workspace& workspace);

    /// Removes the spare copy.
    ~WorkspaceStore() override;

    /// Empty until the workspace has been opened or saved.
    const QString& path() const { return path_; }

    /// A few pictures that were only looked at are no work.
    bool hasUnsavedWork() const;

    void newWorkspace();

    /// Throws an Error, and leaves the workspace as it was.
    void open(const QString& path);
    bool save(const QString& path);

    /// Looks for the spare copy of a window that did not close properly, and keeps other windows from taking it.
    bool findRecoveryFile();
    void recover();
    void discardRecoveryFile();

Q_SIGNALS:
    /// The path, or whether there is unsaved work.
    void changed();

private:
    /// NAME.ocellus, with the path that it stands for in NAME.origin. It is lost once no process holds NAME.lock.
    struct Autosave {
        explicit Autosave(QString ownName);
        ~Autosave();
        void remove() const;

        QString name;
        std::unique_ptr<QLockFile> lock;
    };

    void markSaved(const QString& path);
    void updateAutosave();

    Workspace& workspace_;
    QString path_;
    Autosave autosave_;
    std::optional<Autosave> orphan_;
    QTimer autosaveTimer_;
    SerialTaskQueue writer_{workspace_};
};

/// Workspaces and sources, the latest first.
QStringList recentFiles();
void addRecentFile(const QString& path);

} // namespace ocellus
