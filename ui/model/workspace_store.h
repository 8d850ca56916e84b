#pragma once

#include "ui/model/workspace.h"

#include <QTimer>

class QLockFile;

namespace ocellus::model {

/// Loads and saves the workspace's file, and autosaves unsaved work for crash recovery. Errors are reported through
/// Workspace::errorOccurred().
class WorkspaceStore : public QObject {
    Q_OBJECT

public:
    explicit WorkspaceStore(Workspace& workspace);

    /// Removes the autosave.
    ~WorkspaceStore() override;

    /// Empty until the workspace has been opened or saved.
    const QString& path() const { return path_; }

    /// Merely viewing images, with no steps or measurement settings of the user's own, does not count as work.
    bool hasUnsavedWork() const;

    void newWorkspace();

    /// On failure, throws an Error and leaves the workspace unchanged.
    void open(const QString& path);
    bool save(const QString& path);

    /// Looks for the autosave of a window that crashed, and locks it against other windows.
    bool findRecoveryFile();
    void recover();
    void discardRecoveryFile();

Q_SIGNALS:
    /// path() or hasUnsavedWork() may have changed.
    void changed();

private:
    /// The files of one autosave: NAME.ocellus, and NAME.origin with the workspace's real path. It is orphaned once no
    /// process holds NAME.lock.
    struct Autosave {
        explicit Autosave(QString baseName);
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

/// Recently opened workspaces and sources, newest first.
QStringList recentFiles();
void addRecentFile(const QString& path);

} // namespace ocellus::model
