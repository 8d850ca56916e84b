#include "tests/support/instrument_files.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

QByteArray terminatedUtf16(const QString& text)
{
    return {reinterpret_cast<const char*>(text.utf16()), 2 * (text.size() + 1)};
}

QByteArray nd2Item(char type, const QString& name, const QByteArray& value)
{
    return packed<char, char>(type, name.size() + 1) + terminatedUtf16(name) + value;
}

QByteArray nd2Count(const QString& name, quint32 value)
{
    return nd2Item(3, name, packed(value));
}

QByteArray nd2Real(const QString& name, double value)
{
    return nd2Item(6, name, packed(value));
}

QByteArray nd2List(const QString& name, const QList<QByteArray>& items)
{
    const qint64 size = nd2Item(11, name, {}).size() + 12 + items.join().size();
    return nd2Item(11, name, packed<quint32>(items.size(), size) + items.join()) + QByteArray(8 * items.size(), '\0');
}

QByteArray nd2Level(int type, const QList<QByteArray>& parameters, const QByteArray& next = {},
                    const QByteArray& flags = {})
{
    return nd2List("", {nd2Count("eType", type), nd2List("uLoopPars", parameters),
                        nd2Item(9, "pItemValid", packed<qint64>(flags.size()) + flags),
                        nd2List("ppNextLevelEx", next.isEmpty() ? QList<QByteArray>() : QList{next})});
}

/// Frames are one pixel wide and two high.
QByteArray nd2Attributes(int components, int stride, int compression = 2)
{
    return nd2List("SLxImageAttributes", {nd2Count("uiWidth", 1), nd2Count("uiHeight", 2),
                                          nd2Count("uiWidthBytes", stride), nd2Count("uiComp", components),
                                          nd2Count("uiBpcInMemory", 8), nd2Count("eCompression", compression)});
}

QByteArray nd2Picture(const QList<QByteArray>& planes)
{
    return nd2List("SLxPictureMetadata", {nd2Real("dCalibration", 0.25), nd2Item(1, "bCalibrated", "\1"),
                                          nd2List("sPicturePlanes", {nd2List("sPlaneNew", planes)})});
}

QByteArray nd2File(QMap<QByteArray, QByteArray> chunks, const QList<QByteArray>& frames)
{
    for (int frame = 0; frame < frames.size(); ++frame)
        chunks["ImageDataSeq|" + QByteArray::number(frame)] = packed(0.0) + frames[frame];
    const auto chunk = [](const QByteArray& name, const QByteArray& data) {
        return packed<quint32, quint32, qint64>(0x0ABECEDA, name.size(), data.size()) + name + data;
    };
    QByteArray file = chunk("ND2 FILE SIGNATURE CHUNK NAME01!", "Ver3.0");
    QByteArray map;
    for (const auto& [name, data] : chunks.asKeyValueRange()) {
        map += name + '!' + packed<qint64, qint64>(file.size(), data.size());
        file += chunk(name + '!', data);
    }
    return file + chunk("ND2 FILEMAP SIGNATURE NAME 0001!",
                        map + "ND2 CHUNK MAP SIGNATURE 0000001!" + packed<qint64>(file.size()));
}

/// Frame n has the value n in its first channel and 100 + n in its second.
QList<QByteArray> numberedNd2Frames(int count)
{
    QList<QByteArray> frames;
    for (int frame = 0; frame < count; ++frame)
        frames << packed<char, char>(frame, 100 + frame).repeated(2);
    return frames;
}

class Nd2Test : public QObject {
    Q_OBJECT

    TempDir tempDir_;

    std::vector<Frame> read(const QMap<QByteArray, QByteArray>& chunks, const QList<QByteArray>& frames,
                            const PlaneSelection& planes = {})
    {
        return framesIn(tempDir_.write("a.nd2", nd2File(chunks, frames)), planes);
    }

private Q_SLOTS:
    void loopsBecomeSeriesSlicesAndTimes()
    {
        const auto point = [](const char* name, double x) {
            return nd2List("",
                           {nd2Item(8, "dPosName", terminatedUtf16(name)), nd2Real("dPosX", x), nd2Real("dPosY", 5)});
        };
        const auto plane = [](const char* key, const char* name, quint32 colour) {
            return nd2List(key, {nd2Item(8, "sDescription", terminatedUtf16(name)), nd2Count("uiColor", colour)});
        };
        const QByteArray slices = nd2Level(4, {nd2Count("uiCount", 2), nd2Real("dZStep", -1.5)});
        const QByteArray points = nd2Level(2, {nd2List("Points", {point("A", 1), point("off", 2), point("C", 3)})},
                                           slices, QByteArray::fromHex("010001"));
        const QMap<QByteArray, QByteArray> chunks{
            {"ImageAttributesLV", nd2Attributes(2, 2)},
            {"ImageMetadataLV", nd2Level(1, {nd2Count("uiCount", 9), nd2Real("dPeriod", 500)}, points)},
            {"ImageMetadataSeqLV|0", nd2Picture({plane("a1", "Cy5", 0x0000FF), plane("a0", "DAPI λ", 0xFF8000)})},
            {"CustomData|AcqTimesCache", packed(1e3, 0.0, 2e3, 0.0, 4e3, 0.0, 6e3, 0.0, 9e3)}};

        // The acquisition was stopped after the first frame of its third time point.
        const std::vector<Frame> frames = read(chunks, numberedNd2Frames(9));
        QCOMPARE(firstSamples(frames), QList<double>({0, 1, 4, 5, 2, 3, 6, 7}));
        QCOMPARE(timesOf(frames), QList<double>({0, 0, 3, 3, 0, 0, 4, 4}));
        QVERIFY(frames[0].pixelSize == PixelSize({0.25, 0.25, 1.5}));
        const SeriesInfo& second = *frames[4].series;
        QVERIFY(second.name == "C" && second.acquisition.stagePosition == (std::array{3.0, 5.0}));
        QVERIFY(second.channels[0].name == "DAPI λ" && second.channels[0].colour == 0x0080FFU);
        QCOMPARE(firstSamples(read(chunks, numberedNd2Frames(9), {.channel = 1, .time = 1, .series = 1})),
                 QList<double>({106, 107}));
    }

    void versionTwoHasXmlMetadata()
    {
        const auto xml = [](const QByteArray& content) {
            return R"(<?xml version="1.0" encoding="UTF-8"?><variant><no_name>)" + content + "</no_name></variant>";
        };
        const std::vector<Frame> frames = read(
            {{"ImageAttributes", xml(R"(<uiWidth value="1"/><uiHeight value="2"/><uiWidthBytes value="2"/>)"
                                     R"(<uiComp value="2"/><uiBpcInMemory value="8"/>)")},
             {"ImageMetadata", xml(R"(<eType value="8"/><uLoopPars><no_name><pPeriod><_00><uiCount value="7"/></_00>)"
                                   R"(<_01><uiCount value="3"/><dPeriod value="250.0"/></_01></pPeriod><pPeriodValid>)"
                                   R"(<_00 value="false"/><_01 value="true"/></pPeriodValid></no_name></uLoopPars>)")},
             {"ImageMetadataSeq|0", xml(R"(<dCalibration value="1"/><bCalibrated value="false"/>)")}},
            numberedNd2Frames(3));
        QCOMPARE(timesOf(frames), QList<double>({0, 0.25, 0.5}));
        QVERIFY(!frames[0].pixelSize);
    }

    void paddedAndCompressedColourIsRead()
    {
        const QByteArray picture = nd2Picture({nd2List("a0", {nd2Count("uiCompCount", 3)})});
        const QByteArray rows = "\1\2\3-\4\5\6-";
        const QByteArray deflatedPicture = QByteArray("L").leftJustified(12, '\0') + qCompress(picture).mid(4);
        for (const bool isCompressed : {false, true}) {
            const Frame frame = read({{"ImageAttributesLV", nd2Attributes(3, 4, isCompressed ? 0 : 2)},
                                      {"ImageMetadataSeqLV|0", isCompressed ? deflatedPicture : picture}},
                                     {isCompressed ? qCompress(rows).mid(4) : rows})[0];
            QVERIFY(frame.isColour());
            QCOMPARE(bytesOf(frame.image), "\3\2\1\6\5\4");
        }
    }

    void variantsAndExcessAreRefusedByName()
    {
        VERIFY_CONTAINS(errorOf([&] {
                            read({{"ImageAttributesLV", nd2Attributes(2, 2, 1)}}, numberedNd2Frames(1));
                        }),
                        "ND2 file with lossy compression");
        QByteArray nested = nd2Count("a", 1);
        for (int depth = 0; depth < 100; ++depth)
            nested = nd2List("a", {nested});
        VERIFY_CONTAINS(errorOf([&] {
                            read({{"ImageAttributesLV", nested}}, numberedNd2Frames(1));
                        }),
                        "nested more than");
        const QByteArray early = QByteArray::fromHex("0000000c 6a502020 0d0a870a 00000014") + "ftypjp2 ";
        VERIFY_CONTAINS(errorOf([&] { framesIn(tempDir_.write("a.nd2", early)); }), "ND2 file with the JPEG 2000");
    }

    void shortFileOrFrameIsAnError()
    {
        const QMap<QByteArray, QByteArray> chunks{{"ImageAttributesLV", nd2Attributes(2, 2)}};
        VERIFY_CONTAINS(errorOf([&] { read(chunks, {"abc"}); }), "cut short");
        QCOMPARE(firstMisreadLength(tempDir_, nd2File(chunks, numberedNd2Frames(2)), 13), -1);
    }
};

OCELLUS_SUITE(nd2, Nd2Test);

} // namespace
} // namespace ocellus::test

#include "nd2_test.moc"
