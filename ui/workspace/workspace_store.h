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

    void startAfresh();

    /// Throws an Error, and leaves the workspace as it was.
    void open(const QString& path);
    bool save(const QString& path);

    /// Looks for the spare copy of a window that did not close properly, and keeps other windows from taking it.
    bool findLostWork();
    void recoverLostWork();
    void discardLostWork();

Q_SIGNALS:
    /// The path, or whether there is unsaved work.
    void changed();

private:
    /// NAME.ocellus, with the path that it stands for in NAME.origin. It is lost once no process holds NAME.lock.
    struct Spare {
        explicit Spare(QString ownName);
        ~Spare();
        void remove() const;

        QString name;
        std::unique_ptr<QLockFile> lock;
    };

    void settle(const QString& path);
    void refreshSpare();

    Workspace& workspace_;
    QString path_;
    Spare own_;
    std::optional<Spare> lost_;
    QTimer spareTimer_;
    Chores writer_{workspace_};
};

/// Workspaces and sources, the latest first.
QStringList recentFiles();
void noteRecentFile(const QString& path);

} // namespace ocellus
