#include "tests/support/system.h"

#include "engine/platform/windows/win32.h"
#include "tests/support/temp_dir.h"

#include <QFile>
#include <QRegularExpression>
#include <QTest>

namespace ocellus::test {

// Wine can start a Linux program, but can neither wait for it nor read its output. So files carry both.
std::optional<QByteArray> runTool(const QString& folder, const QString& program, const QStringList& arguments)
{
    const QString output = folder + "/.tool-output";
    const QString status = folder + "/.tool-status";
    const QStringList script{"-c", "$0 \"$@\" >.tool-output; echo $? >.tool-ended; mv .tool-ended .tool-status"};
    QProcess::startDetached("Z:/bin/sh", script + QStringList(program) + arguments, folder);
    constexpr int maxMilliseconds = 60'000;
    const bool succeeded =
        QTest::qWaitFor([&] { return QFile::exists(status); }, maxMilliseconds) && readFile(status) == "0\n";
    const QByteArray printed = readFile(output);
    QFile::remove(output);
    QFile::remove(status);
    return succeeded ? std::optional(printed) : std::nullopt;
}

bool isUnderWine()
{
    return ::GetProcAddress(::GetModuleHandleW(L"ntdll"), "wine_get_version") != nullptr;
}

// A console delivers Ctrl-C by starting this routine in the program. The tests may have no console.
void interrupt(const QProcess& process)
{
    const platform::OwnedHandle target(::OpenProcess(PROCESS_ALL_ACCESS, FALSE, process.processId()));
    // NOLINTBEGIN(bugprone-bitwise-pointer-cast): GCC warns of any other cast between function types
    const auto routine =
        std::bit_cast<LPTHREAD_START_ROUTINE>(::GetProcAddress(::GetModuleHandleW(L"kernelbase"), "CtrlRoutine"));
    // NOLINTEND(bugprone-bitwise-pointer-cast)
    const platform::OwnedHandle thread(::CreateRemoteThread(target.get(), nullptr, 0, routine, nullptr, 0, nullptr));
}

QString allowedFileName(const QString& name)
{
    return QString(name).replace(QRegularExpression(R"([<>:"\\|?*\x01-\x1f])"), "_");
}

} // namespace ocellus::test
