#pragma once

#include <QStringList>

class QWidget;

// File dialogs that start in the last used folder. Each returns an empty result if cancelled.

namespace ocellus::widgets {

QStringList askForFiles(QWidget* parent, const QString& title, const QString& filter = {});
QString askForFile(QWidget* parent, const QString& title, const QString& filter = {});
QString askForFolder(QWidget* parent, const QString& title);

/// A name typed without an extension gets that of `defaultName`.
QString askForSavePath(QWidget* parent, const QString& title, const QString& defaultName, const QString& filter);

} // namespace ocellus::widgets
