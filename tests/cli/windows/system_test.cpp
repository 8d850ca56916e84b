#include "engine/platform/windows/win32.h"
#include "tests/cli/fixture.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QSettings>
#include <tlhelp32.h>

namespace ocellus::test {
namespace {

/// Null if it has none.
platform::OwnedHandle childOf(const QProcess& parent)
{
    const platform::OwnedHandle snapshot(::CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
    PROCESSENTRY32W entry{.dwSize = sizeof entry};
    for (BOOL isFound = ::Process32FirstW(snapshot.get(), &entry); isFound;
         isFound = ::Process32NextW(snapshot.get(), &entry)) {
        if (entry.th32ParentProcessID == parent.processId() && entry.szExeFile == std::wstring(L"ocellus-worker.exe"))
            return platform::OwnedHandle(::OpenProcess(SYNCHRONIZE, FALSE, entry.th32ProcessID));
    }
    return nullptr;
}

class SystemTest : public CommandLineFixture {
    Q_OBJECT

private Q_SLOTS:
    void outputThatDiffersOnlyInCaseIsRefused()
    {
        VERIFY_CONTAINS(cli("run a.png --out A.PNG").report, "is an input");
        VERIFY_CONTAINS(cli("run a.png --step circles --results r.csv --summary R.csv").report, "written twice");
    }

    void fileThatIsOpenInASpreadsheetIsRefusedBeforeTheRun()
    {
        const platform::OwnedHandle spreadsheet(::CreateFileW(platform::toWide(tempDir().write("r.csv", "old")).c_str(),
                                                              GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0,
                                                              nullptr));
        VERIFY_CONTAINS(cli("run a.png --step circles --results r.csv --quiet").report,
                        "exit 1: Error: Cannot write \"r.csv\": another program has it open");
        QCOMPARE(tempDir().read("r.csv"), "old");
        QCOMPARE(tempDir().names(), QStringList({"a.png", "r.csv"}));
    }

    void wildcardsAndBackslashesAreUnderstood()
    {
        QVERIFY(QDir(tempDir().folder()).mkdir("in"));
        for (const char* name : {"in/b.png", "in/c.png"})
            tempDir().write(name, tempDir().read("a.png"));
        VERIFY_CONTAINS(cli(R"(run in\*.png --out in\{name}.tif)").report, "exit 0");
        QCOMPARE(QDir(tempDir().folder() + "/in").entryList({"*.tif"}), QStringList({"b.tif", "c.tif"}));
    }

    void workerDiesWithItsParent()
    {
        tempDir().write("k.cl", "kernel void k(volatile global float* out) { *out = 0; while (*out < 1) {} }");
        const auto process = start("ocellus-cli run a.png --step kernel file=k.cl time-limit=600 --out b.npy");
        QTRY_COMPARE_WITH_TIMEOUT(tempDir().names().size(), 3, 120'000); // The device has been tested by then.
        platform::OwnedHandle worker;
        QVERIFY(QTest::qWaitFor([&] { return (worker = childOf(*process)) != nullptr; }, 60'000));
        process->kill();
        finish(*process);
        QCOMPARE(::WaitForSingleObject(worker.get(), 60'000), WAIT_OBJECT_0);
    }

    void missingOpenClGivesInstallAdvice()
    {
        // Wine hides a library from the programs that its registry names.
        QSettings wine(R"(HKEY_CURRENT_USER\Software\Wine\AppDefaults)", QSettings::NativeFormat);
        const QDir programs(QCoreApplication::applicationDirPath());
        for (const QString name : {"ocellus.exe", "ocellus-cli.exe"}) {
            QFile::remove(programs.filePath("no-driver-" + name));
            QVERIFY(QFile::copy(programs.filePath(name), programs.filePath("no-driver-" + name)));
            wine.setValue("no-driver-" + name + "/DllOverrides/opencl", "");
        }
        wine.sync();
        VERIFY_CONTAINS(finish(*start("no-driver-ocellus-cli run a.png")).report,
                        "exit 3: Error: No OpenCL device was found. Install your graphics card's driver");
        VERIFY_CONTAINS(finish(*start("no-driver-ocellus a.png --screenshot window.png")).report, "exit 3: ");
        QCOMPARE_GE(tempDir().readImage("window.png").shape().width, 1280);
    }
};

OCELLUS_SUITE(system, SystemTest);

} // namespace
} // namespace ocellus::test

#include "system_test.moc"
