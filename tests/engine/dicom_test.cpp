#include "engine/batch/batch.h"
#include "engine/io/decoder_pool.h"
#include "tests/support/harness.h"
#include "tests/support/instrument_files.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QDir>
#include <QDirIterator>

namespace ocellus::test {
namespace {

constexpr quint32 pixelDataTag = 0x7FE0'0010;
constexpr quint32 frameCountTag = 0x0028'0008;

/// One frame of two equal 16-bit pixels: a header, a run of the high byte and a run of the low byte.
QByteArray rleFrame(char value)
{
    return packed(2, 64, 66).leftJustified(64, '\0') + packed<char, char, char, char>(-1, 0, -1, value);
}

class DicomTest : public QObject {
    Q_OBJECT

    /// Holding the pool saves starting a worker for each file.
    std::shared_ptr<io::DecoderPool> decoders_ = io::DecoderPool::shared();

    static std::vector<Frame> read(const DicomBuilder& file) { return framesIn(TempDir().write("a", file.bytes())); }

    static std::vector<std::string> writeAll(const TempDir& tempDir, const QList<DicomBuilder>& files)
    {
        std::vector<std::string> paths;
        for (const DicomBuilder& file : files)
            paths.push_back(tempDir.write(QString("IM%1").arg(paths.size()), file.bytes()));
        return paths;
    }

    static std::vector<Frame> readFolder(const QList<DicomBuilder>& files)
    {
        const TempDir tempDir;
        writeAll(tempDir, files);
        tempDir.write("notes", packed(2, 0, 0, 0, 0, 0)); // Starts like a file with no preamble
        return framesIn(tempDir.folder().toStdString());
    }

private Q_SLOTS:
    void valuesAreRescaledAndUnusedBitsIgnored()
    {
        DicomBuilder file(0x5FFE); // -2 in 12 bits
        file.setShort(0x0028'0101, 12).setShort(0x0028'0102, 11).placeAt(0);
        QVERIFY(read(file)[0].image.type() == SampleType::Int16);
        const Frame frame = read(file.set(0x0028'1052, "DS", "-1024").set(0x0028'1053, "DS", "+0.25"))[0];
        QCOMPARE(frame.image.at(0, 0), -1024.5);
        QVERIFY(frame.pixelSize == PixelSize({500, 250}));
        for (const QByteArray& bytes : {file.dataSet(), file.bytes().replace(0, 4, QByteArray("II*\0", 4))})
            QCOMPARE(firstSamples(framesIn(TempDir().write("a", bytes))), QList{-1024.5});

        const QByteArray table = DicomBuilder::element(0x0028'3002, "US", packed<qint16, qint16, qint16>(2, -3, 16)) +
                                 DicomBuilder::element(0x0028'3006, "OW", packed<quint16, quint16>(7, 900));
        QCOMPARE(firstSamples(read(file.set(0x0028'3000, "SQ", DicomBuilder::item(table)))), QList{900.0});
    }

    void folderIsSortedByPositionAndSplitBySeries()
    {
        DicomBuilder other(9);
        other.set(0x0020'000E, "UI", "1.2.4").set(0x0020'0011, "IS", "2");
        const std::vector<Frame> frames = readFolder({other, DicomBuilder(3).placeAt(10), DicomBuilder(1).placeAt(5),
                                                      DicomBuilder(1).placeAt(7.5).set(0x0028'1053, "DS", "2")});
        QCOMPARE(firstSamples(frames), QList<double>({1, 2, 3, 9}));
        QVERIFY(frames[0].series->slices == 3 && frames[0].pixelSize->z == 2500);
        QVERIFY(frames[0].image.type() == frames[1].image.type() && frames[3].origin.series == 1);
    }

    void namedFilesAreSortedAsTheirFolderIs()
    {
        const TempDir tempDir;
        io::Inputs inputs(writeAll(tempDir, {DicomBuilder(2).placeAt(1), DicomBuilder(1).placeAt(0)}));
        const Frame first = inputs.read(0, allocateOnHeap);
        QVERIFY(inputs.frameCount() == 2 && first.image.at(0, 0) == 1 && first.pixelSize->z == 1000);
    }

    void missingSliceEndsAStack()
    {
        QList<DicomBuilder> files;
        for (const int z : {0, 1, 3, 4, 5})
            files << DicomBuilder(static_cast<qint16>(z)).placeAt(z);
        const std::vector<Frame> frames = readFolder(files);
        QCOMPARE(firstSamples(frames), QList<double>({0, 1, 3, 4, 5}));
        QVERIFY(frames[0].series->slices == 2 && frames[2].series->slices == 3 && frames[2].pixelSize->z == 1000);
    }

    void repeatedPositionsAreTimePoints()
    {
        QList<DicomBuilder> files;
        for (const int number : {3, 0, 1, 2}) {
            files << DicomBuilder(static_cast<qint16>(number))
                         .placeAt(number % 2)
                         .set(0x0020'0013, "IS", QByteArray::number(number))
                         .set(0x0008'0032, "TM", number < 2 ? "235959" : "000001.5");
        }
        const std::vector<Frame> frames = readFolder(files);
        QCOMPARE(firstSamples(frames), QList<double>({0, 1, 2, 3}));
        QCOMPARE(timesOf(frames), QList<double>({0, 0, 2.5, 2.5}));
    }

    void dicomDirLeadsToSubfolders()
    {
        const TempDir tempDir;
        QVERIFY(QDir(tempDir.folder()).mkpath("A/B"));
        tempDir.write("A/B/1", DicomBuilder(4).bytes());
        const QByteArray meta = DicomBuilder::element(0x0002'0002, "UI", "1.2.840.10008.1.3.10") +
                                DicomBuilder::element(0x0002'0010, "UI", "1.2.840.10008.1.2.1");
        const std::string index = tempDir.write("DICOMDIR", QByteArray(128, '\0') + "DICM" + meta +
                                                                DicomBuilder::element(0x0004'1130, "CS", "A"));
        QCOMPARE(firstSamples(framesIn(tempDir.folder().toStdString())), QList{4.0});
        VERIFY_CONTAINS(errorOf([&] { framesIn(index); }), "holds no image");
    }

    void compressedClipHasItsFrameTimes()
    {
        DicomBuilder clip;
        clip.set(frameCountTag, "IS", "3").set(0x0018'1063, "DS", "250");
        const std::vector<Frame> frames =
            read(clip.setFragments("1.2.840.10008.1.2.5", {rleFrame(5), rleFrame(6), rleFrame(7)}));
        QCOMPARE(firstSamples(frames), QList<double>({5, 6, 7}));
        QCOMPARE(timesOf(frames), QList<double>({0, 0.25, 0.5}));
        QCOMPARE(firstMisreadLength(TempDir(), clip.bytes(), 37), -1);
    }

    void enhancedFileHasAPositionAndASlopeForEachFrame()
    {
        const auto group = [](quint32 sequence, quint32 tag, const QByteArray& value) {
            return DicomBuilder::element(sequence, "SQ", DicomBuilder::item(DicomBuilder::element(tag, "DS", value)));
        };
        const auto frame = [&](const QByteArray& z, const QByteArray& slope) {
            return DicomBuilder::item(group(0x0020'9113, 0x0020'0032, "0\\0\\" + z) +
                                      group(0x0028'9145, 0x0028'1053, slope));
        };
        DicomBuilder file;
        file.set(frameCountTag, "IS", "2").set(pixelDataTag, "OW", packed<qint16, qint16, qint16, qint16>(1, 1, 2, 2));
        file.set(0x5200'9229, "SQ", DicomBuilder::item(group(0x0028'9110, 0x0028'0030, "1\\2")));
        const std::vector<Frame> frames = read(file.set(0x5200'9230, "SQ", frame("4", "10") + frame("1", "100")));
        QCOMPARE(firstSamples(frames), QList<double>({200, 10}));
        QVERIFY(frames[0].pixelSize == PixelSize({2000, 1000, 3000}));
    }

    void planarColourIsInterleaved()
    {
        DicomBuilder file;
        file.set(0x0028'0004, "CS", "RGB").setShort(0x0028'0002, 3).setShort(0x0028'0006, 1).setShort(0x0028'0103, 0);
        file.setShort(0x0028'0100, 8)
            .setShort(0x0028'0101, 8)
            .setShort(0x0028'0102, 7)
            .set(pixelDataTag, "OB", "rRgGbB");
        QCOMPARE(bytesOf(read(file)[0].image), "rgbRGB");
        file.set(frameCountTag, "IS", "2").set(pixelDataTag, "OB", "------rRgGbB");
        QCOMPARE(bytesOf(read(file)[1].image), "rgbRGB");
    }

    void wideColourIsReadFromRle()
    {
        DicomBuilder file;
        file.set(0x0028'0004, "CS", "RGB").setShort(0x0028'0002, 3).setShort(0x0028'0103, 0);
        const QByteArray frame = packed(6, 64, 66, 69, 71, 73, 75).leftJustified(64, '\0') +
                                 QByteArray::fromHex("ff01 010203 ff04 ff05 ff06 ff07 00");
        QCOMPARE(firstRow(read(file.setFragments("1.2.840.10008.1.2.5", {frame}))[0]),
                 QList<double>({0x102, 0x405, 0x607, 0x103, 0x405, 0x607}));
    }

    void noOutputHasThePatientsDetails()
    {
        const TempDir tempDir;
        DicomBuilder file(5);
        file.placeAt(0).set(0x0008'103E, "LO", "PATIENT's scan").set(0x0010'0020, "LO", "PATIENT-1");
        const TempDir inputFolder;
        const auto inputs = std::make_shared<io::Inputs>(std::vector{inputFolder.write("a", file.bytes())});
        for (const char* name : {"out.tif", "out.zarr"}) {
            batch::runBatch(executor(),
                            {.inputs = inputs,
                             .frames = {0, 1},
                             .outputs = {.pixels = tempDir.path(name), .results = tempDir.path("out.json")}});
        }

        QByteArray written;
        for (QDirIterator files(tempDir.folder(), QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
             files.hasNext();)
            written += readFile(files.next());
        QVERIFY(written.contains("multiscales") && written.contains("ImageJ") && !written.contains("PATIENT"));
    }

    void damagedFileIsNamedAndTheOthersCanStillBeRead()
    {
        const TempDir tempDir;
        writeAll(tempDir, {DicomBuilder(1)});
        tempDir.write("short", DicomBuilder(2).bytes().chopped(2));
        const std::vector folder{tempDir.folder().toStdString()};
        VERIFY_CONTAINS(errorOf([&] { io::Inputs{folder}; }), "short\": the file is cut short");
        QCOMPARE(io::Inputs(folder, io::OpenErrorPolicy::Defer).read(0, allocateOnHeap).image.at(0, 0), 1);
        QCOMPARE(firstMisreadLength(tempDir, DicomBuilder(2).bytes(), 29), -1);
    }

    void crashInTheDecoderIsAnError()
    {
        // GDCM asserts that a pixel has 1, 3 or 4 samples.
        DicomBuilder file;
        file.setShort(0x0028'0002, 2).set(pixelDataTag, "OW", QByteArray(8, '\0'));
        VERIFY_CONTAINS(errorOf([&] { read(file); }), "1: Cannot read");
        QCOMPARE(firstSamples(read(DicomBuilder(3))), QList{3.0});
    }

    void variantsAndExcessAreRefusedByName()
    {
        VERIFY_CONTAINS(errorOf([&] { read(DicomBuilder().setFragments("1.2.840.10008.1.2.4.201", {"ab"})); }),
                        "High-Throughput JPEG 2000");
        VERIFY_CONTAINS(errorOf([&] { read(DicomBuilder().setFragments("1.2.840.10008.1.2.4.102", {"ab"})); }), "MPEG");
        VERIFY_CONTAINS(errorOf([&] { read(DicomBuilder().set(frameCountTag, "IS", "2000000000")); }), "limit");
        VERIFY_CONTAINS(errorOf([&] { read(DicomBuilder().set(0x0028'1053, "DS", "steep")); }), "(0028,1053)");
    }
};

OCELLUS_SUITE(dicom, DicomTest);

} // namespace
} // namespace ocellus::test

#include "dicom_test.moc"
