#include "ui/widgets/file_dialogs.h"

#include <QFileDialog>
#include <QSettings>

namespace ocellus::widgets {
namespace {

QStringList ask(QWidget* parent, const QString& title, const QString& filter, QFileDialog::FileMode mode,
                const QString& defaultName = {})
{
    constexpr const char* folderKey = "files/folder";
    QFileDialog dialog(parent, title, QSettings().value(folderKey).toString(), filter);
    dialog.setFileMode(mode);
    if (mode == QFileDialog::AnyFile) {
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setDefaultSuffix(QFileInfo(defaultName).suffix());
        dialog.selectFile(defaultName);
    }
    if (dialog.exec() != QDialog::Accepted)
        return {};
    QSettings().setValue(folderKey, QFileInfo(dialog.selectedFiles().value(0)).absolutePath());
    return dialog.selectedFiles();
}

} // namespace

QStringList askForFiles(QWidget* parent, const QString& title, const QString& filter)
{
    return ask(parent, title, filter, QFileDialog::ExistingFiles);
}

QString askForFile(QWidget* parent, const QString& title, const QString& filter)
{
    return ask(parent, title, filter, QFileDialog::ExistingFile).value(0);
}

QString askForFolder(QWidget* parent, const QString& title)
{
    return ask(parent, title, {}, QFileDialog::Directory).value(0);
}

QString askForSavePath(QWidget* parent, const QString& title, const QString& defaultName, const QString& filter)
{
    return ask(parent, title, filter, QFileDialog::AnyFile, defaultName).value(0);
}

} // namespace ocellus::widgets
