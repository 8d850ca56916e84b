#include "ui/workspace/workspace_store.h"

#include "engine/core/files.h"
#include "engine/document/workspace_file.h"
#include "ui/workspace/qt_support.h"

#include <QDir>
#include <QLockFile>
#include <QSettings>
#include <QUuid>

namespace ocellus {
namespace {

constexpr const char* recentKey = "files/recent";

QDir spareFolder()
{
    return {toQt(dataFolder("recovery"))};
}

std::string copyOf(const QString& spare)
{
    return spare.toStdString().append(workspaceEnding);
}

std::string originOf(const QString& spare)
{
    return spare.toStdString() + ".origin";
}

} // namespace

WorkspaceStore::Spare::Spare(QString ownName)
    : name(std::move(ownName)), lock(std::make_unique<QLockFile>(name + ".lock"))
{
    lock->setStaleLockTime(0); // Only the death of its process frees it, and not age.
}

WorkspaceStore::Spare::~Spare() = default;

void WorkspaceStore::Spare::remove() const
{
    for (const std::string& file : {copyOf(name), originOf(name)})
        QFile::remove(toQt(file));
}

WorkspaceStore::WorkspaceStore(Workspace& workspace)
    : workspace_(workspace), own_(spareFolder().filePath(QUuid::createUuid().toString(QUuid::Id128)))
{
    spareTimer_.setSingleShot(true);
    spareTimer_.setInterval(std::chrono::seconds(1));
    connect(&spareTimer_, &QTimer::timeout, this, &WorkspaceStore::refreshSpare);
    const auto noteChange = [this] {
        if (!spareTimer_.isActive())
            spareTimer_.start();
        Q_EMIT changed();
    };
    connect(&workspace.history(), &QUndoStack::indexChanged, this, noteChange);
    connect(&workspace.history(), &QUndoStack::cleanChanged, this, noteChange);
}

WorkspaceStore::~WorkspaceStore()
{
    writer_.post([this] { own_.remove(); });
}

bool WorkspaceStore::hasUnsavedWork() const
{
    return !workspace_.history().isClean() &&
           (!path_.isEmpty() || workspace_.hasOwnSteps() || workspace_.protocol() != Protocol());
}

void WorkspaceStore::settle(const QString& path)
{
    path_ = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    workspace_.history().setClean();
    if (!path.isEmpty())
        noteRecentFile(path);
    Q_EMIT changed();
}

void WorkspaceStore::startAfresh()
{
    workspace_.load(blankDocument());
    settle({});
}

void WorkspaceStore::open(const QString& path)
{
    workspace_.load(loadWorkspace(catalogue(), QFileInfo(path).absoluteFilePath().toStdString()));
    settle(path);
}

bool WorkspaceStore::save(const QString& path)
{
    try {
        saveWorkspace(gatherOwnFiles(workspace_.document(), path.toStdString()), path.toStdString());
    } catch (const Error& error) {
        Q_EMIT workspace_.problemArose(error.what());
        return false;
    }
    settle(path);
    return true;
}

void WorkspaceStore::refreshSpare()
{
    if (!hasUnsavedWork()) {
        writer_.post([this] { own_.remove(); });
        return;
    }
    writer_.postSafeguard([this, document = workspace_.document(), origin = path_.toStdString()] {
        if (!own_.lock->isLocked() && spareFolder().mkpath("."))
            own_.lock->tryLock(0);
        StagedFile note(originOf(own_.name));
        note.append(origin);
        note.commit();
        saveWorkspace(document, copyOf(own_.name));
    });
}

bool WorkspaceStore::findLostWork()
{
    for (const QFileInfo& copy : spareFolder().entryInfoList({"*" + toQt(workspaceEnding)}, QDir::Files, QDir::Time)) {
        if (lost_.emplace(spareFolder().filePath(copy.completeBaseName())).lock->tryLock(0))
            return true;
    }
    lost_.reset();
    return false;
}

void WorkspaceStore::recoverLostWork()
{
    try {
        const std::string origin = InputFile(originOf(lost_.value().name)).all(SIZE_MAX);
        workspace_.load(loadWorkspace(catalogue(), copyOf(lost_->name)));
        settle(toQt(origin));
    } catch (const Error& error) {
        Q_EMIT workspace_.problemArose(error.what());
        return;
    }
    // The old copy goes only once this window has its own.
    workspace_.history().resetClean();
    refreshSpare();
    writer_.waitForAll();
    if (QFileInfo::exists(toQt(copyOf(own_.name))))
        discardLostWork();
}

void WorkspaceStore::discardLostWork()
{
    lost_.value().remove();
    lost_.reset();
}

QStringList recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

void noteRecentFile(const QString& path)
{
    constexpr int mostKept = 9;
    QStringList paths = QStringList(QFileInfo(path).absoluteFilePath()) + recentFiles();
    paths.removeDuplicates();
    QSettings().setValue(recentKey, paths.mid(0, mostKept));
}

} // namespace ocellus
