#pragma once

#include <QStringList>

class QWidget;

// Each starts in the folder that was last used, and returns nothing if it is cancelled.

namespace ocellus {

QStringList askForFiles(QWidget* parent, const QString& title, const QString& filter = {});
QString askForFile(QWidget* parent, const QString& title, const QString& filter = {});
QString askForFolder(QWidget* parent, const QString& title);

/// A name that is typed with no ending gets that of `proposal`.
QString askForSavePath(QWidget* parent, const QString& title, const QString& proposal, const QString& filter);

} // namespace ocellus
