#pragma once

#include <QProcess>

#include <optional>

// What the tests do differently on each operating system.

namespace ocellus::test {

/// Runs one of Debian's programs in the folder, and returns its standard output. None if it fails.
std::optional<QByteArray> runTool(const QString& folder, const QString& program, const QStringList& arguments);

/// Wine passes OpenCL on to Linux's driver, which sees neither a Windows program's environment nor its streams.
bool isUnderWine();

/// As Ctrl-C does.
void interrupt(const QProcess& process);

/// With an underscore for each character that this system does not allow in a file's name.
QString allowedFileName(const QString& name);

} // namespace ocellus::test
