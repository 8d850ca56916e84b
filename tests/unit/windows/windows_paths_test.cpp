#include "engine/base/paths.h"
#include "engine/platform/file_system.h"
#include "engine/platform/user_folders.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

class WindowsPathsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void backslashesBecomeSlashes()
    {
        QCOMPARE(folderOf(R"(C:\data\a.png)"), "C:/data");
        QCOMPARE(joinPath(R"(C:\data)", R"(day 1\a.png)"), "C:/data/day 1/a.png");
        QCOMPARE(withoutTrailingSlash(R"(C:\)"), "C:/");
    }

    void networkPathsKeepTheirServer()
    {
        QCOMPARE(normalAbsolutePath(R"(\\server\share\a\..\..\b.png)"), "//server/share/b.png");
        QCOMPARE(folderOf("//server/share/b.png"), "//server/share");
        QCOMPARE(joinPath("C:/work", "//server/share/b.png"), "//server/share/b.png");
        QCOMPARE(joinPath("//server/share", "b.png"), "//server/share/b.png");
        QCOMPARE(relativePath("//server/share/a/b.png", "//server/share/c"), "../a/b.png");
        QCOMPARE(platform::realPath("//server/share/b.png"), "//server/share/b.png");
    }

    void pathToAnotherDriveOrShareStaysAbsolute()
    {
        QCOMPARE(relativePath("D:/data/a.png", "C:/work"), "D:/data/a.png");
        QCOMPARE(relativePath("//server/other/a.png", "//server/share"), "//server/other/a.png");
        QCOMPARE(relativePath("//server/share/a.png", "C:/work"), "//server/share/a.png");
    }

    void realPathHasTheCaseOnTheDisk()
    {
        const TempDir tempDir;
        tempDir.write("Plate.tif", "");
        QCOMPARE(fileNameOf(platform::realPath(tempDir.path("PLATE.TIF"))), "Plate.tif");
    }

    void userFoldersAreUnderAppData()
    {
        QVERIFY(platform::defaultFolder(platform::UserFolder::Cache).ends_with("/AppData/Local"));
        QVERIFY(platform::defaultFolder(platform::UserFolder::Preferences).ends_with("/AppData/Roaming"));
    }
};

OCELLUS_SUITE(windows_paths, WindowsPathsTest);

} // namespace
} // namespace ocellus::test

#include "windows_paths_test.moc"
