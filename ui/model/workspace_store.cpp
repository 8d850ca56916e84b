#include "ui/model/workspace_store.h"

#include "engine/document/workspace_file.h"
#include "engine/platform/files.h"
#include "engine/platform/user_folders.h"
#include "ui/model/qt_support.h"

#include <QDir>
#include <QLockFile>
#include <QSettings>
#include <QUuid>

namespace ocellus::model {
namespace {

constexpr const char* recentKey = "files/recent";

QDir autosaveFolder()
{
    return {toQt(platform::dataFolder("recovery"))};
}

std::string autosavePathOf(const QString& autosave)
{
    return autosave.toStdString().append(document::workspaceExtension);
}

std::string originPathOf(const QString& autosave)
{
    return autosave.toStdString() + ".origin";
}

} // namespace

WorkspaceStore::Autosave::Autosave(QString baseName)
    : name(std::move(baseName)), lock(std::make_unique<QLockFile>(name + ".lock"))
{
    lock->setStaleLockTime(0); // The lock goes stale only when its process dies, never by age.
}

WorkspaceStore::Autosave::~Autosave() = default;

void WorkspaceStore::Autosave::remove() const
{
    for (const std::string& file : {autosavePathOf(name), originPathOf(name)})
        QFile::remove(toQt(file));
}

WorkspaceStore::WorkspaceStore(Workspace& workspace)
    : workspace_(workspace), autosave_(autosaveFolder().filePath(QUuid::createUuid().toString(QUuid::Id128)))
{
    autosaveTimer_.setSingleShot(true);
    autosaveTimer_.setInterval(std::chrono::seconds(1));
    connect(&autosaveTimer_, &QTimer::timeout, this, &WorkspaceStore::updateAutosave);
    const auto onHistoryChanged = [this] {
        if (!autosaveTimer_.isActive())
            autosaveTimer_.start();
        Q_EMIT changed();
    };
    connect(&workspace.history(), &QUndoStack::indexChanged, this, onHistoryChanged);
    connect(&workspace.history(), &QUndoStack::cleanChanged, this, onHistoryChanged);
}

WorkspaceStore::~WorkspaceStore()
{
    writer_.post([this] { autosave_.remove(); });
}

bool WorkspaceStore::hasUnsavedWork() const
{
    return !workspace_.history().isClean() && (!path_.isEmpty() || workspace_.hasUserSteps() ||
                                               workspace_.measurementSettings() != analysis::MeasurementSettings());
}

void WorkspaceStore::markSaved(const QString& path)
{
    path_ = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    workspace_.history().setClean();
    if (!path.isEmpty())
        addRecentFile(path);
    Q_EMIT changed();
}

void WorkspaceStore::newWorkspace()
{
    workspace_.load(blankDocument());
    markSaved({});
}

void WorkspaceStore::open(const QString& path)
{
    workspace_.load(document::loadWorkspace(ops::catalogue(), QFileInfo(path).absoluteFilePath().toStdString()));
    markSaved(path);
}

bool WorkspaceStore::save(const QString& path)
{
    try {
        document::saveWorkspace(document::bundleManagedFiles(workspace_.document(), path.toStdString()),
                                path.toStdString());
    } catch (const Error& error) {
        Q_EMIT workspace_.errorOccurred(error.what());
        return false;
    }
    markSaved(path);
    return true;
}

void WorkspaceStore::updateAutosave()
{
    if (!hasUnsavedWork()) {
        writer_.post([this] { autosave_.remove(); });
        return;
    }
    writer_.postAutosave([this, document = workspace_.document(), origin = path_.toStdString()] {
        if (!autosave_.lock->isLocked() && autosaveFolder().mkpath("."))
            autosave_.lock->tryLock(0);
        platform::StagedFile originFile(originPathOf(autosave_.name));
        originFile.append(origin);
        originFile.commit();
        document::saveWorkspace(document, autosavePathOf(autosave_.name));
    });
}

bool WorkspaceStore::findRecoveryFile()
{
    for (const QFileInfo& copy :
         autosaveFolder().entryInfoList({"*" + toQt(document::workspaceExtension)}, QDir::Files, QDir::Time)) {
        if (orphan_.emplace(autosaveFolder().filePath(copy.completeBaseName())).lock->tryLock(0))
            return true;
    }
    orphan_.reset();
    return false;
}

void WorkspaceStore::recover()
{
    try {
        const std::string origin = platform::InputFile(originPathOf(orphan_.value().name)).all(SIZE_MAX);
        workspace_.load(document::loadWorkspace(ops::catalogue(), autosavePathOf(orphan_->name)));
        markSaved(toQt(origin));
    } catch (const Error& error) {
        Q_EMIT workspace_.errorOccurred(error.what());
        return;
    }
    // Delete the old autosave only after this window has written its own.
    workspace_.history().resetClean();
    updateAutosave();
    writer_.waitForAll();
    if (QFileInfo::exists(toQt(autosavePathOf(autosave_.name))))
        discardRecoveryFile();
}

void WorkspaceStore::discardRecoveryFile()
{
    orphan_.value().remove();
    orphan_.reset();
}

QStringList recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

void addRecentFile(const QString& path)
{
    constexpr int maxKept = 9;
    QStringList paths = QStringList(QFileInfo(path).absoluteFilePath()) + recentFiles();
    paths.removeDuplicates();
    QSettings().setValue(recentKey, paths.mid(0, maxKept));
}

} // namespace ocellus::model
