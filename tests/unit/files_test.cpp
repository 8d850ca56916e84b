#include "engine/base/paths.h"
#include "engine/platform/file_version.h"
#include "engine/platform/files.h"
#include "engine/platform/new_file.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QDir>

namespace ocellus::test {
namespace {

class FilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void pathsAreJoinedAndTakenApart()
    {
        QCOMPARE(joinPath("", "a.png"), "a.png");
        QCOMPARE(folderOf("a.png"), "");
        QCOMPARE(fileNameOf("plate/"), "");
        QCOMPARE(withoutTrailingSlash("day/plate/"), "day/plate");
        QCOMPARE(withoutTrailingSlash("/"), "/");
        QCOMPARE(normalPath("day/./plate/../a.png"), "day/a.png");
        QCOMPARE(relativePath("/day/a.png", "/day/results"), "../a.png");
        QCOMPARE(absolutePath("a.png"), joinPath(absolutePath(""), "a.png"));
    }

    void stagedFileReplacesOnlyAtCommit()
    {
        const TempDir tempDir;
        const std::string path = tempDir.write("a.txt", "old");
        const std::string version = platform::fileVersionOf(path);
        platform::StagedFile(path).append("abandoned");
        QCOMPARE(tempDir.names(), QStringList{"a.txt"});

        // Pieces on both sides of the buffer's size keep their order.
        platform::StagedFile file(path);
        std::string expected;
        for (const std::size_t size : {3, 70'000, 5, 65'531, 1, 2}) {
            const std::string piece(size, static_cast<char>('a' + expected.size() % 26));
            file.append(piece);
            expected += piece;
        }
        file.overwrite(1, "\r\n");
        QCOMPARE(tempDir.read("a.txt"), "old");
        file.commit();
        QCOMPARE(tempDir.read("a.txt").toStdString(), expected.replace(1, 2, "\r\n"));
        QVERIFY(platform::fileVersionOf(path) != version);
    }

    void newFileNeverReplacesAnother()
    {
        const TempDir tempDir;
        const std::string path = tempDir.write("a.nut", "old");
        VERIFY_CONTAINS(errorOf([&] { platform::NewFile{path}; }), "it exists already");
        VERIFY_CONTAINS(errorOf([&] { platform::NewFile{tempDir.path("no/a.nut")}; }), "its folder does not exist");
        platform::NewFile{tempDir.path("empty.nut")}.sync();
        QCOMPARE(tempDir.names(), QStringList{"a.nut"});
    }

    void readErrorsNameTheCause()
    {
        const TempDir tempDir;
        VERIFY_CONTAINS(errorOf([&] { platform::InputFile{tempDir.path("none")}; }), "No such file or directory");
        VERIFY_CONTAINS(errorOf([&] { platform::InputFile{tempDir.path("")}; }), "it is not a regular file");
        std::array<std::byte, 4> bytes{};
        VERIFY_CONTAINS(errorOf([&] { platform::InputFile(tempDir.write("a", "abcd")).read(1, bytes); }), "cut short");
    }

    void imagesRoundTripUnderALongPath_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"größe.png", "größe.tif", "größe.zarr", "größe.mp4"})
            QTest::newRow(name) << name;
    }

    void imagesRoundTripUnderALongPath()
    {
        QFETCH(const QString, name);
        const TempDir tempDir;
        const QString folder = (QString(60, u'é') + '/').repeated(5);
        QVERIFY(QDir(tempDir.folder()).mkpath(folder));
        tempDir.write(folder + name, Image::zeros({{32, 16, 3}, SampleType::UInt8}));
        QCOMPARE(tempDir.readImage(folder + name).shape().width, 32);
    }
};

OCELLUS_SUITE(files, FilesTest);

} // namespace
} // namespace ocellus::test

#include "files_test.moc"
