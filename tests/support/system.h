#pragma once

#include <QProcess>

#include <optional>

// What the tests do differently on each operating system.

namespace ocellus::test {

/// Runs one of Debian's programs in the folder, and returns its standard output. None if it fails.
std::optional<QByteArray> runTool(const QString& folder, const QString& program, const QStringList& arguments);

/// As Ctrl-C does.
void interrupt(const QProcess& process);

/// Characters that are allowed in a file name, but that a library might take for something else.
QString awkwardFileName();

} // namespace ocellus::test
