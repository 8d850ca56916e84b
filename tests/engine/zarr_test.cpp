#include "engine/batch/batch.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/instrument_files.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QDir>

#include <numeric>

namespace ocellus::test {
namespace {

/// Writes the files, with their folders, and returns the path of the top folder. JSON is given with single quotes.
std::string writeStore(const TempDir& tempDir, const QMap<QString, QByteArray>& files)
{
    QDir(tempDir.folder() + "/a.zarr").removeRecursively();
    for (const auto& [name, bytes] : files.asKeyValueRange()) {
        QDir(tempDir.folder()).mkpath(QFileInfo("a.zarr/" + name).path());
        const bool isJson = name.contains(".z") || name.endsWith(".json");
        tempDir.write("a.zarr/" + name, isJson ? QByteArray(bytes).replace('\'', '"') : bytes);
    }
    return tempDir.path("a.zarr");
}

QByteArray zarrArray(const QByteArray& shape, const QByteArray& chunks, const QByteArray& more = {})
{
    return "{'zarr_format': 2, 'dtype': '|u1', 'order': 'C', 'shape': [" + shape + "], 'chunks': [" + chunks + "]" +
           more + "}";
}

constexpr const char* flatImageAttributes = "{'multiscales': [{'axes': ['y', 'x'], 'datasets': [{'path': '0'}]}]}";

/// Two time points half a second apart, of two slices and two channels. Each sample is its index.
QMap<QString, QByteArray> hyperstackStore()
{
    QByteArray samples(8, '\0');
    std::iota(samples.begin(), samples.end(), 0);
    return {
        {".zattrs",
         "{'multiscales': [{'axes': [{'name': 't', 'type': 'time', 'unit': 'millisecond'},"
         "{'name': 'c', 'type': 'channel'}, {'name': 'z', 'type': 'space', 'unit': 'micrometer'},"
         "{'name': 'y', 'type': 'space', 'unit': 'millimeter'}, {'name': 'x', 'type': 'space', 'unit': 'micrometer'}],"
         "'datasets': [{'path': 's0', 'coordinateTransformations': [{'type': 'scale', 'scale': [1, 1, 3, 0.5, 2]}]}],"
         "'coordinateTransformations': [{'type': 'scale', 'scale': [500, 1, 1, 1, 1]}]}],"
         "'omero': {'channels': [{'label': 'DAPI', 'color': '0000FF'}, {'label': 'a \\'b\\'', 'color': '00ff00'}]}}"},
        {"s0/.zarray", zarrArray("2, 2, 2, 1, 1", "2, 2, 2, 1, 1", ", 'dimension_separator': '/'")},
        {"s0/0/0/0/0/0", samples}};
}

void convert(const std::string& from, const batch::Outputs& outputs)
{
    const auto inputs = std::make_shared<io::Inputs>(std::vector{from});
    batch::runBatch(executor(), {.inputs = inputs, .frames = {0, inputs->frameCount()}, .outputs = outputs});
}

class ZarrTest : public QObject {
    Q_OBJECT

    TempDir tempDir_;

    std::vector<Frame> read(const QMap<QString, QByteArray>& files, const PlaneSelection& planes = {})
    {
        return framesIn(writeStore(tempDir_, files), planes);
    }

private Q_SLOTS:
    void axesAndMetadataAreReadAndWritten()
    {
        const std::string original = writeStore(tempDir_, hyperstackStore());
        convert(original, {.pixels = tempDir_.path("out.ome.zarr")});
        for (const std::string& path : {original + '/', tempDir_.path("out.ome.zarr")}) {
            const std::vector<Frame> frames = framesIn(path);
            QCOMPARE(firstSamples(frames), QList<double>({0, 1, 4, 5}));
            QCOMPARE(firstRow(frames[3]), QList<double>({5, 7}));
            QCOMPARE(timesOf(frames), QList<double>({0, 0, 0.5, 0.5}));
            QVERIFY(frames[0].pixelSize == PixelSize({2, 500, 3}) && frames[0].source.ends_with(".zarr"));
            const Channel& second = frames[0].series->channels.at(1);
            QVERIFY(second.name == "a \"b\"" && second.colour == 0x00FF00U);
        }
    }

    void largeImageKeepsItsTypeAndGetsSmallerResolutions()
    {
        const TempDir tempDir;
        for (const auto& [channels, type] : {std::pair(3, SampleType::UInt8), {1, SampleType::Int32}}) {
            const Image image =
                generateImage({1031, 3, channels}, type, [](int x, int, int c) { return x % 100 * 2 + c; });
            const Frame frame = framesIn(tempDir.write("a.zarr", image)).at(0);
            QVERIFY(frame.image.type() == type && frame.isColour() == (channels == 3) && !frame.pixelSize);
            QCOMPARE(relativeError(frame.image, image), 0);
            const Image half = framesIn(tempDir.path("a.zarr/1"), {.axes = "tczyx"}).at(0).image;
            QVERIFY(half.shape() == Shape({516, 2, channels}) && half.at(2, 1) == 9);
        }
        QCOMPARE(tempDir.names(), QStringList{"a.zarr"});
        QCOMPARE(framesIn(tempDir.folder().toStdString()).size(), 1);
    }

    void nothingIsLostByWriting()
    {
        const TempDir tempDir;
        const std::string store = writeStore(tempDir, hyperstackStore());
        const std::string inside = tempDir.write("a.zarr/a.png", randomImage({2, 2}, SampleType::UInt8));
        VERIFY_CONTAINS(errorOf([&] { convert(store, {.pixels = store}); }), "is an input");
        VERIFY_CONTAINS(errorOf([&] { convert(inside, {.pixels = store}); }), "holds an input");
        const std::string uneven =
            tempDir.write("b.tif", {randomImage({2, 2}, SampleType::UInt8), randomImage({3, 3}, SampleType::UInt8)});
        VERIFY_CONTAINS(errorOf([&] { convert(uneven, {.pixels = store, .results = store + "/a.csv"}); }),
                        "inside another");
        VERIFY_CONTAINS(errorOf([&] { convert(uneven, {.pixels = store}); }), "different sizes");
        QCOMPARE(framesIn(store).size(), 4);
        QCOMPARE(tempDir.names(), QStringList({"a.zarr", "b.tif"}));

        QVERIFY(QFile::remove(tempDir.folder() + "/a.zarr/.zattrs"));
        VERIFY_CONTAINS(errorOf([&] { convert(uneven, {.pixels = store}); }), "it is a folder, and not a Zarr");
    }

    void chunksMayBeColumnMajorBigEndianCompressedOrAbsent()
    {
        const QByteArray array = zarrArray("2, 3", "2, 2",
                                           ", 'dtype': '>i2', 'order': 'F', 'fill_value': -7,"
                                           "'compressor': {'id': 'zlib'}");
        const Frame frame =
            read({{".zarray", array}, {"0.0", qCompress(QByteArray::fromHex("0001 0002 0103 0004")).mid(4)}})[0];
        QCOMPARE(firstRow(frame), QList<double>({1, 0x103, -7}));
        QCOMPARE(frame.image.at(0, 1), 2);
    }

    void versionThreeHasShardsAndChecksums()
    {
        QMap<QString, QByteArray> files{
            {"zarr.json", "{'node_type': 'group', 'attributes': {'ome':" + QByteArray(flatImageAttributes) + "}}"},
            {"0/zarr.json",
             "{'shape': [1, 18], 'data_type': 'uint8', 'fill_value': 1, 'chunk_key_encoding': 'default',"
             "'chunk_grid': {'name': 'regular', 'configuration': {'chunk_shape': [1, 18]}},"
             "'codecs': [{'name': 'sharding_indexed', 'configuration': {'chunk_shape': [1, 9],"
             "'codecs': [{'name': 'bytes'}, {'name': 'crc32c'}], 'index_codecs': [{'name': 'bytes'}]}}]}"},
            // The checksum is the published one of these nine digits.
            {"0/c/0/0", "-123456789" + packed<quint32, qint64, qint64, qint64, qint64>(0xE3069283, -1, -1, 1, 13)}};
        QCOMPARE(bytesOf(read(files)[0].image), QByteArray(9, '\1') + "123456789");
        files["0/c/0/0"][3] = 'x';
        VERIFY_CONTAINS(errorOf([&] { read(files); }), "checksum is wrong");
    }

    void fieldsOfAPlateAreSeries()
    {
        QMap<QString, QByteArray> files{{".zattrs", "{'plate': {'wells': [{'path': 'A/1'}, {'path': 'B/2'}]}}"}};
        for (const QString well : {"A/1", "B/2"}) {
            files[well + "/.zattrs"] = "{'well': {'images': [{'path': '0'}]}}";
            files[well + "/0/.zattrs"] = flatImageAttributes;
            files[well + "/0/0/.zarray"] = zarrArray("1, 1", "1, 1");
            files[well + "/0/0/0.0"] = well.left(1).toUtf8();
        }
        const std::vector<Frame> frames = read(files);
        QCOMPARE(firstSamples(frames), QList<double>({'A', 'B'}));
        QCOMPARE(frames[1].series->name, "B/2/0");
    }

    void badStoreIsRefused_data()
    {
        QTest::addColumn<QByteArray>("attributes");
        QTest::addColumn<QByteArray>("array");
        QTest::addColumn<QString>("message");
        const QByteArray image = flatImageAttributes;
        const QByteArray array = zarrArray("2, 2", "2, 2");
        QTest::newRow("short chunk") << image << array << "chunk 0.0: it has 3 bytes instead of 4";
        QTest::newRow("short JSON") << image.chopped(3) << array << "not valid JSON";
        QTest::newRow("deep JSON") << QByteArray(100'000, '[') << array << "nested more than";
        QTest::newRow("path outside") << QByteArray(image).replace("'0'", "'../b'") << array << "not inside";
        QTest::newRow("cycle") << QByteArray("{'well': {'images': [{'path': '.'}]}}") << array << "nested";
        QTest::newRow("not OME") << QByteArray("{}") << array << "not an OME-Zarr";
        QTest::newRow("huge plane") << image << zarrArray("1e6, 1e6", "2, 2") << "limit";
        QTest::newRow("huge chunk") << image << zarrArray("2, 2", "1e9, 1e9") << "limit";
        QTest::newRow("empty chunk") << image << zarrArray("2, 2", "0, 2") << "no valid \"chunks\"";
        QTest::newRow("other axes") << image << zarrArray("2, 2, 2", "2, 2, 2") << "do not suit";
        QTest::newRow("codec") << image << zarrArray("2, 2", "2, 2", ", 'compressor': {'id': 'bz2'}") << "\"bz2\"";
        QTest::newRow("type") << image << zarrArray("2, 2", "2, 2", ", 'dtype': '<c8'") << "data type \"<c8\"";
    }

    void badStoreIsRefused()
    {
        QFETCH(const QByteArray, attributes);
        QFETCH(const QByteArray, array);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(errorOf([&] {
                            read({{".zattrs", attributes}, {"0/.zarray", array}, {"0/0.0", "abc"}});
                        }),
                        message);
    }
};

OCELLUS_SUITE(zarr, ZarrTest);

} // namespace
} // namespace ocellus::test

#include "zarr_test.moc"
