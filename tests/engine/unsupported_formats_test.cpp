#include "engine/io/inputs.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

class UnsupportedFormatsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void unsupportedFormatIsNamed_data()
    {
        QTest::addColumn<QByteArray>("start");
        QTest::addColumn<QString>("name");
        const auto hex = [](const char* digits) { return QByteArray::fromHex(digits); };
        QTest::newRow("LIF") << hex("70000000 11220000 2a") << "LIF";
        QTest::newRow("HDF5") << hex("894844460d0a1a0a") << "HDF5";
        QTest::newRow("FITS") << QByteArray("SIMPLE  =                    T") << "FITS";
        QTest::newRow("HEIC") << hex("00000018") + "ftypheic"
                              << "HEIC";
        QTest::newRow("PDF") << QByteArray("%PDF-1.7\n") << "PDF";
        QTest::newRow("MRC") << QByteArray(208, '\1') + "MAP DD"
                             << "MRC";
        QTest::newRow("DM4") << hex("00000004 0000000000001000 00000001") << "DigitalMicrograph";
        QTest::newRow("12-bit JPEG") << hex("ffd8 ffc1000b0c0008000801011100 ffd9") << "12-bit JPEG";
        QTest::newRow("lossless JPEG") << hex("ffd8 ffc3000b100008000801011100 ffd9") << "lossless JPEG";
        QTest::newRow("unknown") << QByteArray("Some instrument's header") << "of a kind that Ocellus reads";
    }

    void unsupportedFormatIsNamed()
    {
        QFETCH(const QByteArray, start);
        QFETCH(const QString, name);
        const TempDir tempDir;
        tempDir.write("a", start.leftJustified(2000, '\0'));
        const QString error = errorOf([&] { tempDir.readImage("a"); });
        VERIFY_CONTAINS(error, "1: Cannot read");
        VERIFY_CONTAINS(error, name);
        QVERIFY2(!error.contains("damaged"), qPrintable(error));
    }

    void unsupportedFileInFolderIsNamedOrSkipped()
    {
        const TempDir tempDir;
        const std::vector folder{tempDir.folder().toStdString()};
        tempDir.write("1.fits", "SIMPLE  =                    T");
        VERIFY_CONTAINS(errorOf([&] { io::Inputs{folder}; }), "\"1.fits\" is a FITS file");
        tempDir.write("2.png", randomImage({2, 2}, SampleType::UInt8));
        QCOMPARE(io::Inputs(folder).frameCount(), 1);
    }

    void pixelsAreNotTakenForASignature()
    {
        const TempDir tempDir;
        tempDir.write("a.pgm",
                      QByteArray("P5 20 10 255\n").leftJustified(128, 'x') + QByteArray("DICM").leftJustified(85));
        QCOMPARE(tempDir.readImage("a.pgm").shape().width, 20);
    }
};

OCELLUS_SUITE(unsupported_formats, UnsupportedFormatsTest);

} // namespace
} // namespace ocellus::test

#include "unsupported_formats_test.moc"
