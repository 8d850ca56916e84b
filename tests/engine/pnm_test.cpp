#include "engine/io/inputs.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

class PnmTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void valuesAreKept_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QList<float>>("values");
        const auto row = [](const char* name, const char* text, const char* hex, const QList<float>& values) {
            QTest::newRow(name) << text + QByteArray::fromHex(hex) << values;
        };
        row("PGM that starts with white space", "P5 3 1 100\n", "0a 20 23", {10, 32, 35});
        row("12 bits", "P5\n# A comment\n2#another\n1\n4095\n", "0708 0fff", {1800, 4095});
        row("CR LF", "P5\r\n2 1\r\n255\r\n", "01 02", {1, 2});
        row("CR alone", "P5\r2 1\r255\r", "0a 02", {10, 2});
        row("PPM", "P6 1 1 65535\n", "0001 0100 ffff", {1, 256, 65535});
        row("text PGM", "P2 2 2 1023\n 1 1000\n# Here too\n7\t0", "", {1, 1000, 7, 0});
        row("text PPM", "P3 1 1 15 1 2 3\n", "", {1, 2, 3});
        row("text PBM", "P1 3 1\n10 0", "", {0, 1, 1});
        row("PBM", "P4 2 2\n", "80 7f", {0, 1, 1, 0});
        row("little-endian PFM", "Pf\n1 2\n-1.0\n", "0000803f 000020c0", {-2.5, 1});
        row("big-endian PFM", "PF\n1 1\n1\n", "3f800000 40000000 3f000000", {1, 2, 0.5});
        row("PAM", "P7\nWIDTH 2\nHEIGHT 1\nDEPTH 2\nMAXVAL 9\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n", "0109 0809", {1, 8});
    }

    void valuesAreKept()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QList<float>, values);
        const TempDir tempDir;
        tempDir.write("a", bytes);
        const Image image = tempDir.readImage("a").as(SampleType::Float32);
        QCOMPARE(QList<float>(image.samples<float>().begin(), image.samples<float>().end()), values);
    }

    void allImagesOfAFileAndOfAFolderAreFrames()
    {
        const TempDir tempDir;
        tempDir.write("1.pgm", QByteArray("P5 1 1 255\n\1P2 1 1 9 2\nP5 2 1 255\n\3\3\n"));
        tempDir.write("2", QByteArray("P5 1 1 255\n\4"));
        tempDir.write("notes.txt", QByteArray("P1 is the first position"));
        io::Inputs folder(std::vector{tempDir.folder().toStdString()});
        QCOMPARE(folder.frameCount(), 4);
        for (int i = 0; i < 4; ++i)
            QCOMPARE(folder.read(i, allocateOnHeap).image.at(0, 0), i + 1);
    }

    void brokenFilesAreRefused()
    {
        const TempDir tempDir;
        for (const auto& [bytes, cause] : {std::pair("P5 2 2 255\nabc", "cut short"),
                                           {"P2 2 2 255\n100 200 30", "cut short"},
                                           {"P5 1 1 255\naP5 1", "cut short"},
                                           {"P2 1 1 255\n256", "holds 256"},
                                           {"P2 1 1 255\n-1", "no valid number"},
                                           {"P5 1 1 70000\nab", "70000"},
                                           {"P5 900000 900000 255\n", "900000×900000"}}) {
            tempDir.write("a.pgm", QByteArray(bytes));
            VERIFY_CONTAINS(errorOf([&] { tempDir.readImage("a.pgm"); }), cause);
        }
    }
};

OCELLUS_SUITE(pnm, PnmTest);

} // namespace
} // namespace ocellus::test

#include "pnm_test.moc"
