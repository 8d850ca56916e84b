#include "tests/support/instrument_files.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <zstd.h>

namespace ocellus::test {
namespace {

/// Lossless, 16×16. The grey one is 1000 + x + 16 y in 16 bits, and the colour one is (200, 100, x).
constexpr const char* greyJpegXr =
    "SUm8ASAAAAAkw91vA07+S7GFPXd2jckLAAAAAAAAAAAIAAG8AQAQAAAACAAAAAK8BAABAAAAAAAAAIC8BAABAAAAEAAAAIG8BAAB"
    "AAAAEAAAAIK8CwABAAAAAACAP4O8CwABAAAAAACAP8C8BAABAAAAhgAAAMG8BAABAAAAuQAAAAAAAABXTVBIT1RPABFFwAIADwAP"
    "AACAIAgAAAEAAAAIABr//wAAAQGFlIB4AAABAvCLjgBL5BEQATJFrEIYAAABA/CCjOIgxhQ0UMQRoZdx5PFtoj8rI4gBjKbGUyp4"
    "AbjEX2GwX6txEHhkHCwznpeLiffKaUlC4COGPo0zIiCS++yOIFkGXxlhkTwFxEXXwgwii4hxQxBR6ZYyS1fR6kYKHu83gQ0x0ZZR"
    "pEkR5iFWIMwzCRwyDRQikXRs0A==";
constexpr const char* colourJpegXr =
    "SUm8ASAAAAAkw91vA07+S7GFPXd2jckMAAAAAAAAAAAIAAG8AQAQAAAACAAAAAK8BAABAAAAAAAAAIC8BAABAAAAEAAAAIG8BAAB"
    "AAAAEAAAAIK8CwABAAAAJQbAQoO8CwABAAAAJQbAQsC8BAABAAAAhgAAAMG8BAABAAAA7gAAAAAAAABXTVBIT1RPABFFwHEADwAP"
    "YADAAAAMAAAAwAAAAAABAAAACQAq//8AAAEBSOSac3gAAAECwCFcYhkGIaRgBIhBQwGAhiMAABoCAhgMQCBowAAAAAEDYjonzeuW"
    "1p1BpUomW5NX0To26N1nz9NLPlE3Ew0qXban/R3dNWdn4mM7b7GZujZtlyd2aTnry3FzN5xbp4te3cWv6SyxDv86x3ZL2O0t1sG1"
    "JLRts0nL7tc67Wb+vvyy4T0TZZ+2Sqjr/8+BtnJqThPvtjNvZyY90SaX6Le+llhrrlJf9sRvtgnon2EyUvJTnKNZfjXbJM7g";

struct Subblock {
    QByteArray data;
    QMap<char, int> at;
    Size size{2, 1};
    int pixelType = 1;
    int compression = 0;
    int reduction = 1;
    int timePoints = 1;
};

Subblock flatSubblock(quint16 value, const QMap<char, int>& at)
{
    return {packed(value, value), at};
}

QByteArray cziSegment(const QByteArray& id, const QByteArray& data)
{
    return id.leftJustified(16, '\0') + packed<qint64, qint64>(data.size(), data.size()) + data;
}

QByteArray cziEntry(const Subblock& block, qint64 position)
{
    const auto dimension = [&](char name, int size, int stored) {
        return packed<qint32>(name, block.at.value(name), size, 0, stored);
    };
    QByteArray dimensions = dimension('X', block.size.width * block.reduction, block.size.width) +
                            dimension('Y', block.size.height * block.reduction, block.size.height) +
                            dimension('T', block.timePoints, block.timePoints);
    for (const char name : {'C', 'Z', 'S', 'H', 'M'})
        dimensions += dimension(name, 1, 1);
    return "DV" + packed(block.pixelType, position, 0, block.compression) + QByteArray(6, '\0') + packed(8) +
           dimensions;
}

QByteArray cziFile(const QList<Subblock>& blocks, const QByteArray& metadata = {}, const QByteArray& stamps = {})
{
    constexpr qint64 headerSize = 32 + 512;
    QByteArray body;
    const auto add = [&](const QByteArray& id, const QByteArray& header, int length, const QByteArray& data) {
        const qint64 position = headerSize + body.size();
        body += cziSegment(id, header.leftJustified(length, '\0') + data);
        return position;
    };
    const QByteArray xml = "<ImageDocument><Metadata>" + metadata + "</Metadata></ImageDocument>";
    const qint64 xmlAt = add("ZISRAWMETADATA", packed<qint32>(xml.size()), 256, xml);
    const qint64 stampsAt = add("ZISRAWATTACH", packed<qint32>(8 + stamps.size()), 256,
                                packed<qint32, qint32>(0, stamps.size() / 8) + stamps);
    const QByteArray attachment = (QByteArray("A1").leftJustified(12, '\0') + packed(stampsAt)).leftJustified(40, '\0');
    const qint64 attachmentsAt = add("ZISRAWATTDIR", packed(1), 256, (attachment + "CZTIMS").leftJustified(128, '\0'));

    // The directory comes before the pixels, so that a file that is cut short can still have it.
    QByteArray entries;
    QByteArray pixels;
    const qint64 start = headerSize + body.size() + 32 + 128 + blocks.size() * cziEntry({}, 0).size();
    for (const Subblock& block : blocks) {
        const QByteArray entry = cziEntry(block, start + pixels.size());
        entries += entry;
        pixels +=
            cziSegment("ZISRAWSUBBLOCK", (packed(4, 0, qint64{block.data.size()}) + entry).leftJustified(256, '\0') +
                                             "<a/>" + block.data);
    }
    const qint64 directoryAt = add("ZISRAWDIRECTORY", packed<qint32>(blocks.size()), 128, entries);
    const QByteArray header = packed(1).leftJustified(52, '\0') + packed(directoryAt, xmlAt, 0, attachmentsAt);
    return cziSegment("ZISRAWFILE", header.leftJustified(512, '\0')) + body + pixels;
}

QByteArray withZstd(const QByteArray& plain)
{
    QByteArray frame(ZSTD_compressBound(plain.size()), '\0');
    return frame.left(ZSTD_compress(frame.data(), frame.size(), plain.data(), plain.size(), 1));
}

class CziTest : public QObject {
    Q_OBJECT

    TempDir tempDir_;

    std::vector<Frame> read(const QList<Subblock>& blocks, const QByteArray& metadata = {},
                            const QByteArray& stamps = {})
    {
        return framesIn(tempDir_.write("a.czi", cziFile(blocks, metadata, stamps)));
    }

private Q_SLOTS:
    void axesAndMetadataAreRead()
    {
        QList<Subblock> blocks;
        for (int i = 15; i >= 0; --i)
            blocks << flatSubblock(i, {{'C', i % 2}, {'Z', i / 2 % 2}, {'T', i / 4 % 2}, {'S', i / 8}});
        const std::vector<Frame> frames = read(
            blocks,
            R"(<Scaling><Items><Distance Id="X"><Value>2.5E-07</Value></Distance><Distance Id="Y"><Value>5e-007)"
            R"(</Value></Distance><Distance Id="Z"><Value>2E-06</Value></Distance></Items></Scaling><Information>)"
            R"(<Image><Dimensions><Channels><Channel Name="DAPI"><Color>#FF0000FF</Color><EmissionWavelength>465)"
            R"(</EmissionWavelength></Channel><Channel Name="GFP"/></Channels><S><Scenes><Scene Index="1" Name="B2">)"
            R"(<CenterPosition>10.5,-20</CenterPosition></Scene></Scenes></S></Dimensions></Image></Information>)"
            R"(<DisplaySetting><Channels><Channel/><Channel><Color>#00FF00</Color></Channel></Channels></DisplaySetting>)",
            packed(100.0, 102.5));
        QCOMPARE(firstSamples(frames), QList<double>({0, 2, 4, 6, 8, 10, 12, 14}));
        QCOMPARE(firstRow(frames[3]), QList<double>({6, 7, 6, 7}));
        QCOMPARE(timesOf(frames), QList<double>({0, 0, 2.5, 2.5, 0, 0, 2.5, 2.5}));
        QVERIFY(frames[0].pixelSize == PixelSize({0.25, 0.5, 2}));
        const SeriesInfo& second = *frames[4].series;
        QVERIFY(frames[4].source.ends_with("a.czi#1") && second.name == "B2");
        QVERIFY(second.acquisition.stagePosition == (std::array{10.5, -20.0}));
        QVERIFY(second.channels[0].name == "DAPI" && second.acquisition.optics[0].wavelength == 465);
        QVERIFY(second.channels[0].colour == 0x0000FFU && second.channels[1].colour == 0x00FF00U);
    }

    void tilesArePlacedWithTheHigherIndexOnTopAndThePyramidIsIgnored()
    {
        Subblock overview = flatSubblock(9, {{'X', -5}});
        overview.reduction = 3;
        const std::vector<Frame> frames = read({flatSubblock(2, {{'X', -4}, {'M', 1}}), flatSubblock(1, {{'X', -5}}),
                                                flatSubblock(3, {{'X', -1}, {'M', 2}}), overview});
        QCOMPARE(frames.size(), 1);
        QCOMPARE(firstRow(frames[0]), QList<double>({1, 2, 2, 0, 3, 3}));
    }

    void sceneTooLargeForAFrameGivesItsTiles()
    {
        const std::vector<Frame> frames =
            read({flatSubblock(1, {}), flatSubblock(2, {{'X', 90'000}, {'Y', 80'000}, {'M', 1}})});
        QCOMPARE(firstSamples(frames), QList<double>({1, 2}));
        QVERIFY(frames[1].series->acquisition.stagePosition == (std::array{90'000.0, 80'000.0}));
    }

    void zstdIsReadWithAndWithoutItsHeader()
    {
        const QByteArray plain = withZstd(packed<quint16, quint16>(0x0102, 0x0304));
        for (const auto& [compression, data] :
             {std::pair(5, plain), {6, "\x01" + plain}, {6, "\x03\x01\x01" + withZstd("\x02\x04\x01\x03")}})
            QCOMPARE(firstRow(read({{.data = data, .compression = compression}})[0]), QList<double>({0x0102, 0x0304}));
        VERIFY_CONTAINS(errorOf([&] { read({{.data = withZstd(QByteArray(1 << 20, 'a')), .compression = 5}}); }),
                        "expands to more than 4 bytes");
    }

    void jpegXrIsRead()
    {
        const QByteArray grey = QByteArray::fromBase64(greyJpegXr);
        QCOMPARE(read({{grey, {}, {16, 16}, 1, 4}})[0].image.at(3, 15), 1243);
        const Frame colour = read({{QByteArray::fromBase64(colourJpegXr), {}, {16, 16}, 3, 4}})[0];
        QCOMPARE(firstRow(colour).mid(15, 3), QList<double>({200, 100, 5}));
        VERIFY_CONTAINS(errorOf([&] { read({{grey.chopped(8), {}, {16, 16}, 1, 4}}); }), "JPEG XR data is damaged");
    }

    void colourIsRgbAndMixedChannelsShareAType()
    {
        const Subblock colour{"\1\2\3", {}, {1, 1}, 3};
        QVERIFY(read({colour})[0].isColour());
        QCOMPARE(firstRow(read({colour})[0]), QList<double>({3, 2, 1}));
        const Frame mixed = read({colour, {packed<quint16>(700), {{'C', 1}}, {1, 1}}})[0];
        QCOMPARE(firstRow(mixed), QList<double>({3, 2, 1, 700}));
        QCOMPARE(mixed.series->channels.size(), 4);
    }

    void lineScanHasManyTimePointsInASubblock()
    {
        QCOMPARE(firstSamples(read({{.data = "aabbcc", .pixelType = 0, .timePoints = 3}})),
                 QList<double>({97, 98, 99}));
    }

    void unfinishedLastTimePointIsLeftOut()
    {
        QCOMPARE(firstSamples(read({flatSubblock(1, {}), flatSubblock(2, {{'Z', 1}}), flatSubblock(3, {{'T', 1}})})),
                 QList<double>({1, 2}));
    }

    void variantsAndExcessAreRefusedByName()
    {
        VERIFY_CONTAINS(errorOf([&] { read({{.compression = 2}}); }), "CZI file with LZW compression");
        VERIFY_CONTAINS(errorOf([&] { read({{.pixelType = 10}}); }),
                        "complex pixels, which Ocellus does not read. In ZEN");
        VERIFY_CONTAINS(errorOf([&] { read({{.timePoints = 1 << 30}}); }), "limit");
        VERIFY_CONTAINS(errorOf([&] { read({flatSubblock(1, {}), flatSubblock(1, {{'Z', 1 << 30}})}); }), "limit");
        VERIFY_CONTAINS(errorOf([&] { read({flatSubblock(1, {})}, "<Scaling>"); }), "metadata is damaged");
    }

    void planesAreReadOnDemandAndAShortFileIsAnError()
    {
        const QByteArray whole = cziFile({flatSubblock(1, {}), flatSubblock(2, {{'Z', 1}})});
        io::Inputs inputs(std::vector{tempDir_.write("a.czi", whole.chopped(1))});
        QCOMPARE(inputs.read(0, allocateOnHeap).image.at(0, 0), 1);
        VERIFY_CONTAINS(errorOf([&] { inputs.read(1, allocateOnHeap); }), "cut short");
        QCOMPARE(firstMisreadLength(tempDir_, whole, 41), -1);
    }
};

OCELLUS_SUITE(czi, CziTest);

} // namespace
} // namespace ocellus::test

#include "czi_test.moc"
