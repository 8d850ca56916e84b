#include "ui/shell/document_controller.h"

#include "engine/base/error.h"
#include "engine/document/workspace_file.h"
#include "engine/io/trace/trace_file.h"
#include "ui/controllers/kernel_manager.h"
#include "ui/model/qt_support.h"
#include "ui/widgets/file_dialogs.h"
#include "ui/widgets/notice.h"

#include <QClipboard>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QUrl>

namespace ocellus::shell {
namespace {

QStringList filesIn(const QMimeData& data)
{
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile())
            paths << url.toLocalFile();
    }
    return paths;
}

} // namespace

bool isTraceFile(const QString& path)
{
    return path.endsWith(".json", Qt::CaseInsensitive) && io::isTraceFile(path.toStdString());
}

bool isWorkspaceFile(const QString& path)
{
    return path.endsWith(model::toQt(document::workspaceExtension), Qt::CaseInsensitive);
}

DocumentController::DocumentController(model::Workspace& workspace, controllers::KernelManager& kernels,
                                       QWidget& window)
    : workspace_(workspace), kernels_(kernels), window_(window), store_(workspace)
{
    connect(&workspace, &model::Workspace::currentSourceChanged, this, &DocumentController::updateTitle);
    connect(&store_, &model::WorkspaceStore::changed, this, &DocumentController::updateTitle);
    updateTitle();
}

void DocumentController::updateTitle()
{
    const model::Source* source = workspace_.currentSource();
    QString name = source ? source->name : QString();
    if (!store_.path().isEmpty())
        name = QFileInfo(store_.path()).fileName();
    // "[*]" is Qt's placeholder for the modified marker, so escape it in the name.
    window_.setWindowTitle(name.isEmpty() ? tr("Ocellus") + "[*]"
                                          : tr("%1 – Ocellus").arg(name.replace("[*]", "[*][*]") + "[*]"));
    window_.setWindowModified(store_.hasUnsavedWork());
}

void DocumentController::open(const QStringList& paths)
{
    if (const auto file = std::ranges::find_if(paths, isWorkspaceFile); file != paths.end()) {
        try {
            if (maybeSave())
                store_.open(*file);
        } catch (const Error& error) {
            Q_EMIT workspace_.errorOccurred(error.what());
        }
    }
    QStringList others;
    for (const QString& path : paths) {
        if (isTraceFile(path))
            Q_EMIT traceOpened(path);
        else if (!isWorkspaceFile(path))
            others << path;
    }
    if (!others.isEmpty())
        model::addRecentFile(others.front());
    workspace_.open(others);
}

bool DocumentController::canOpen(const QMimeData& data)
{
    return !filesIn(data).isEmpty() || data.hasImage();
}

void DocumentController::open(const QMimeData& data)
{
    // Deferred, because a message box must not open while the drag's source still waits for the drop to finish.
    if (const QStringList paths = filesIn(data); std::ranges::any_of(paths, isWorkspaceFile))
        model::postTo(this, [this, paths] { open(paths); });
    else if (!paths.isEmpty())
        open(paths);
    else if (const auto image = data.imageData().value<QImage>(); !image.isNull())
        workspace_.openPasted(image);
    else
        Q_EMIT workspace_.errorOccurred(tr("That holds no image and no file."));
}

void DocumentController::paste()
{
    const QMimeData* data = QGuiApplication::clipboard()->mimeData();
    if (data && canOpen(*data))
        open(*data);
    else
        Q_EMIT workspace_.errorOccurred(tr("The clipboard holds no image and no file."));
}

void DocumentController::newWorkspace()
{
    if (maybeSave())
        store_.newWorkspace();
}

bool DocumentController::save()
{
    return store_.path().isEmpty() ? saveAs() : kernels_.saveDrafts() && store_.save(store_.path());
}

bool DocumentController::saveAs()
{
    const model::Source* source = workspace_.currentSource();
    const QString defaultName = (source ? QFileInfo(source->name).completeBaseName() : tr("workspace")) +
                                model::toQt(document::workspaceExtension);
    QString path =
        widgets::askForSavePath(&window_, tr("Save the workspace"),
                                store_.path().isEmpty() ? defaultName : store_.path(), tr("Workspaces (*.ocellus)"));
    if (path.isEmpty() || !kernels_.saveDrafts())
        return false;
    if (isWorkspaceFile(path))
        return store_.save(path);

    // With any other extension, the file would not open as a workspace.
    path += model::toQt(document::workspaceExtension);
    if (QFileInfo::exists(path)) {
        Q_EMIT workspace_.errorOccurred(
            tr("%1 exists already, so nothing was saved. Choose it by its full name to replace it.").arg(path));
        return false;
    }
    return store_.save(path);
}

bool DocumentController::maybeSaveKernels()
{
    for (const std::string& path : kernels_.pathsWithDrafts()) {
        QMessageBox question(QMessageBox::NoIcon, tr("Unsaved kernel"),
                             tr("Save the changes to %1 first?").arg(QFileInfo(model::toQt(path)).fileName()),
                             QMessageBox::Save | QMessageBox::Cancel, &window_);
        question.setTextFormat(Qt::PlainText);
        const QPushButton* discard = question.addButton(tr("&Don't save"), QMessageBox::DestructiveRole);
        const bool saves = question.exec() == QMessageBox::Save;
        if (question.clickedButton() == discard)
            kernels_.revert(path);
        else if (!saves || !kernels_.save(path))
            return false;
    }
    return true;
}

bool DocumentController::maybeSave()
{
    if (!maybeSaveKernels())
        return false;
    if (!store_.hasUnsavedWork())
        return true;
    QMessageBox question(QMessageBox::NoIcon, tr("Unsaved work"),
                         tr("Save the sources and the pipeline as a workspace first?"),
                         QMessageBox::Save | QMessageBox::Cancel, &window_);
    const QPushButton* discard = question.addButton(tr("&Don't save"), QMessageBox::DestructiveRole);
    question.setDefaultButton(QMessageBox::Save);
    if (!store_.path().isEmpty())
        question.setText(tr("Save the changes to this workspace first?"));
    return question.exec() == QMessageBox::Save ? save() : question.clickedButton() == discard;
}

void DocumentController::offerRecovery(widgets::Notice& notice)
{
    const auto offerNext = [this, &notice] {
        notice.showMessage(store_.findRecoveryFile()
                               ? tr("Ocellus did not close properly. Your unsaved work can be recovered.")
                               : QString(),
                           widgets::Role::Notice);
    };
    connect(notice.addButton(tr("Recover")), &QPushButton::clicked, this, [this, &notice] {
        if (!maybeSave())
            return;
        store_.recover();
        notice.showMessage({});
    });
    connect(notice.addButton(tr("Discard")), &QPushButton::clicked, this, [this, offerNext] {
        store_.discardRecoveryFile();
        offerNext();
    });
    offerNext();
}

} // namespace ocellus::shell
