#include "engine/batch/batch.h"
#include "tests/support/harness.h"
#include "tests/support/instrument_files.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/tiff_builder.h"

namespace ocellus::test {
namespace {

/// Two slices in each file. The files are the channels "a" and "b" of one time point, and "c" and "d" of the next.
QByteArray datasetXml(const QByteArray& ownId)
{
    QByteArray runs;
    for (int file = 0; file < 4; ++file) {
        runs += QString("<TiffData FirstC='%1' FirstT='%2' IFD='0' PlaneCount='2'><UUID FileName='%3.ome.tif'>"
                        "urn:uuid:%3</UUID></TiffData>")
                    .arg(file % 2)
                    .arg(file / 2)
                    .arg(QChar('a' + file))
                    .toUtf8();
    }
    return "<?xml version='1.0'?><OME UUID='urn:uuid:" + ownId +
           "'><Image><Pixels DimensionOrder='XYZCT' SizeC='2' SizeZ='2' SizeT='2' PhysicalSizeX='0.5' "
           "TimeIncrement='3'><Channel Name='DAPI'/><Channel Name='GFP'/>" +
           runs + "</Pixels></Image></OME>";
}

/// A file's first slice has its letter as its value, and the second has the capital.
std::string writeMember(const TempDir& tempDir, const QByteArray& letter, const QByteArray& xml)
{
    TiffBuilder tiff;
    tiff.addPage(1, 1, letter, {{270, TiffBuilder::text(xml)}});
    tiff.addPage(1, 1, letter.toUpper());
    return tempDir.write(letter + ".ome.tif", tiff.bytes());
}

std::vector<std::string> writeDataset(const TempDir& tempDir, const QByteArray& metadataFile = {})
{
    std::vector<std::string> paths;
    for (const QByteArray letter : {"a", "b", "c", "d"}) {
        const QByteArray link =
            "<OME UUID='urn:uuid:" + letter + "'><BinaryOnly MetadataFile='" + metadataFile + "'/></OME>";
        const bool hasXml = metadataFile.isEmpty() || metadataFile == letter + ".ome.tif";
        paths.push_back(writeMember(tempDir, letter, hasXml ? datasetXml(letter) : link));
    }
    return paths;
}

QByteArray allPixelsOf(const std::string& path)
{
    QByteArray pixels;
    for (const Frame& frame : framesIn(path))
        pixels += bytesOf(frame.image);
    return pixels;
}

class OmeDatasetTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anyFileOrAllOfThemGiveTheDatasetOnce()
    {
        for (const QByteArray metadataFile : {"", "b.ome.tif", "set.companion.ome"}) {
            const TempDir tempDir;
            const std::vector<std::string> paths = writeDataset(tempDir, metadataFile);
            const std::string companion = tempDir.write("set.companion.ome", datasetXml("set"));
            for (const std::string& path : {paths[0], paths[3], companion, tempDir.folder().toStdString()})
                QCOMPARE(allPixelsOf(path), "abABcdCD");
            QCOMPARE(io::Inputs(paths).frameCount(), 4);
            const Frame last = framesIn(paths[2]).back();
            QVERIFY(last.time == 3 && last.pixelSize->x == 0.5 && last.series->channels.at(1).name == "GFP");
        }
    }

    void noFileOfTheDatasetCanBeAnOutput()
    {
        const TempDir tempDir;
        const std::vector<std::string> paths = writeDataset(tempDir);
        const batch::Batch batch{.inputs = std::make_shared<io::Inputs>(std::vector{paths[0]}),
                                 .frames = {0, 4},
                                 .outputs = {.pixels = paths[1]}};
        VERIFY_CONTAINS(errorOf([&] { batch::runBatch(executor(), batch); }), "is an input");
    }

    void missingShortOrForeignFileIsNamed()
    {
        const TempDir tempDir;
        const std::vector<std::string> paths = writeDataset(tempDir);
        tempDir.write("d.ome.tif", tempDir.read("d.ome.tif").chopped(30));
        VERIFY_CONTAINS(errorOf([&] { framesIn(paths[0]); }), "d.ome.tif: ");
        writeMember(tempDir, "d", datasetXml("other"));
        VERIFY_CONTAINS(errorOf([&] { framesIn(paths[0]); }), "belongs to another");
        QVERIFY(QFile::remove(QString::fromStdString(paths[3])));
        VERIFY_CONTAINS(errorOf([&] { framesIn(paths[0]); }), "d.ome.tif\", which is missing");
        writeMember(tempDir, "a", datasetXml("a").replace("SizeT='2'", "SizeT='2000000000'"));
        VERIFY_CONTAINS(errorOf([&] { framesIn(paths[0]); }), "limit");
    }

    void filesAreLookedForOnlyInTheDatasetsFolder()
    {
        const TempDir tempDir;
        writeDataset(tempDir);
        QCOMPARE(allPixelsOf(writeMember(tempDir, "a", datasetXml("a").replace("d.ome", "../old/d.ome"))), "abABcdCD");
    }

    void fileCopiedAloneGivesItsOwnPages()
    {
        const TempDir tempDir;
        QCOMPARE(allPixelsOf(writeMember(tempDir, "c", datasetXml("c"))), "cC");
    }
};

OCELLUS_SUITE(ome_dataset, OmeDatasetTest);

} // namespace
} // namespace ocellus::test

#include "ome_dataset_test.moc"
