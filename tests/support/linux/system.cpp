#include "tests/support/system.h"

#include <csignal>

namespace ocellus::test {

std::optional<QByteArray> runTool(const QString& folder, const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.setWorkingDirectory(folder);
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process.start(program, arguments);
    if (!process.waitForFinished() || process.exitCode() != 0)
        return std::nullopt;
    return process.readAllStandardOutput();
}

bool isUnderWine()
{
    return false;
}

void interrupt(const QProcess& process)
{
    ::kill(static_cast<pid_t>(process.processId()), SIGINT);
}

QString allowedFileName(const QString& name)
{
    return name;
}

} // namespace ocellus::test
