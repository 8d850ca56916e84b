#include "engine/io/inputs.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/tiff_builder.h"

#include <tiff.h>

namespace ocellus::test {
namespace {

class TiffFramesTest : public QObject {
    Q_OBJECT

    using Fields = TiffBuilder::Fields;

    const TiffBuilder tiff_;

    /// The last sample of each frame.
    static QList<int> framesOf(const TiffBuilder& file, const PlaneSelection& choice = {})
    {
        const TempDir tempDir;
        io::Inputs inputs(std::vector{tempDir.write("a.tif", file.bytes())}, io::OpenErrorPolicy::Throw, choice);
        QList<int> values;
        for (int index = 0; index < inputs.frameCount(); ++index) {
            const Image image = inputs.read(index, allocateOnHeap).image;
            values << static_cast<int>(image.at(image.shape().width - 1, image.shape().height - 1));
        }
        return values;
    }

    static Fields described(const QByteArray& text, Fields fields = {})
    {
        fields[TIFFTAG_IMAGEDESCRIPTION] = TiffBuilder::text(text);
        return fields;
    }

    /// Three planes of 2×1 pixels behind one directory.
    static TiffBuilder stackWith(Fields fields)
    {
        TiffBuilder file;
        fields[TIFFTAG_STRIPBYTECOUNTS] = file.longs({2});
        file.addPage(2, 1, QByteArray::fromHex("0001 0002 0003"), fields);
        return file;
    }

    static void addFlat(TiffBuilder& file, int width, int height, char value, const Fields& fields = {})
    {
        file.addPage(width, height, QByteArray(fields.contains(TIFFTAG_TILEWIDTH) ? 64 * 64 : width * height, value),
                     fields);
    }

    /// A square page that is `value` in the right half, or else in the bottom half.
    static void addHalf(TiffBuilder& file, int side, char value, bool isRight)
    {
        const QByteArray half(side / 2, value);
        const QByteArray dark(side / 2, 0);
        file.addPage(side, side, isRight ? (dark + half).repeated(side) : dark.repeated(side) + half.repeated(side));
    }

    Fields tiled() const { return {{TIFFTAG_TILEWIDTH, tiff_.longs({64})}, {TIFFTAG_TILELENGTH, tiff_.longs({64})}}; }
    Fields ofKind(quint32 subfileType) const { return {{TIFFTAG_SUBFILETYPE, tiff_.longs({subfileType})}}; }
    Fields metaMorph(quint32 planes) const { return {{33629, {TIFF_RATIONAL, planes, QByteArray(72, 1)}}}; }

private Q_SLOTS:
    void stackBehindOneDirectoryGivesAllItsFrames()
    {
        QByteArray nihHeader(512, 0);
        nihHeader[260] = 3;
        for (const Fields& fields : {metaMorph(3), described("ImageJ=1.53t\nimages=3\n"),
                                     described(R"({"shape": [3, 1, 2], "truncated": true})"),
                                     described("shape=(3, 1, 2)"), Fields{{TIFFTAG_IMAGEDEPTH, tiff_.longs({3})}},
                                     Fields{{34122, tiff_.longs({3})}}, Fields{{43314, {TIFF_SHORT, 256, nihHeader}}}})
            QCOMPARE(framesOf(stackWith(fields)), QList({1, 2, 3}));
    }

    void laterPlanesAreDecodedLikeTheFirst()
    {
        TiffBuilder bigEndian(true);
        bigEndian.addPage(1, 2, QByteArray::fromHex("0000 0102 0000 0304"),
                          described("ImageJ=1.53t\nimages=2\ncf=0\nc0=-1000\nc1=1\nvunit=a\n",
                                    {{TIFFTAG_BITSPERSAMPLE, bigEndian.shorts({16})},
                                     {TIFFTAG_ROWSPERSTRIP, bigEndian.longs({1})},
                                     {TIFFTAG_STRIPOFFSETS, bigEndian.longs({8, 10})},
                                     {TIFFTAG_STRIPBYTECOUNTS, bigEndian.longs({2, 2})}}));
        QCOMPARE(framesOf(bigEndian), QList({0x102 - 1000, 0x304 - 1000}));

        Fields fields = metaMorph(3);
        fields[TIFFTAG_PHOTOMETRIC] = tiff_.shorts({PHOTOMETRIC_MINISWHITE});
        fields[TIFFTAG_ORIENTATION] = tiff_.shorts({ORIENTATION_LEFTTOP});
        QCOMPARE(framesOf(stackWith(fields)), QList({254, 253, 252}));
    }

    void volumeInDeepTilesGivesAllItsFrames()
    {
        Fields fields = tiled();
        fields[TIFFTAG_IMAGEDEPTH] = fields[TIFFTAG_TILEDEPTH] = tiff_.longs({2});
        TiffBuilder file;
        file.addPage(5, 3, QByteArray(64 * 64, 1) + QByteArray(64 * 64, 2), fields);
        QCOMPARE(framesOf(file), QList({1, 2}));
    }

    void truncatedSeriesMayHaveAnotherAfterIt()
    {
        TiffBuilder file = stackWith(described(R"({"shape": [3, 1, 2], "truncated": true})"));
        addFlat(file, 2, 1, 9);
        QCOMPARE(framesOf(file), QList({1, 2, 3, 9}));
    }

    void excessiveFrameCountIsRefusedUnlessStale()
    {
        for (const Fields& fields :
             {described("ImageJ=1.53t\nimages=5000\n"), described(R"({"shape": [5000, 1, 2], "truncated": true})")})
            VERIFY_CONTAINS(errorOf([&] { framesOf(stackWith(fields)); }), "5000 images, but the file is cut short");
        Fields packed = metaMorph(3);
        packed[TIFFTAG_COMPRESSION] = tiff_.shorts({COMPRESSION_PACKBITS});
        VERIFY_CONTAINS(errorOf([&] { framesOf(stackWith(packed)); }), "does not read: a stack of compressed");

        QCOMPARE(framesOf(stackWith(described(R"({"shape": [5000, 1, 2]})"))), QList({1}));
        QCOMPARE(framesOf(stackWith(described(R"({"shape": [3, 1, 2]})"))), QList({1, 2, 3}));
        TiffBuilder converted = stackWith(metaMorph(3));
        addFlat(converted, 2, 1, 9);
        QCOMPARE(framesOf(converted), QList({1, 9}));
    }

    void markedThumbnailsAndMasksAreSkipped()
    {
        TiffBuilder file;
        addFlat(file, 4, 4, 1, ofKind(FILETYPE_REDUCEDIMAGE));
        addFlat(file, 9, 8, 2);
        addFlat(file, 9, 8, 3, ofKind(FILETYPE_MASK));
        addFlat(file, 9, 8, 4, ofKind(FILETYPE_PAGE));
        QCOMPARE(framesOf(file), QList({2, 4}));

        TiffBuilder allMarked;
        for (const char value : {'\1', '\2'})
            addFlat(allMarked, 9, 8, value, ofKind(FILETYPE_REDUCEDIMAGE));
        addFlat(allMarked, 4, 3, 3, ofKind(FILETYPE_REDUCEDIMAGE));
        QCOMPARE(framesOf(allMarked), QList({1, 2}));
    }

    void imageMayBeInThumbnailsSubIfd()
    {
        TiffBuilder file;
        Fields thumbnail = ofKind(FILETYPE_REDUCEDIMAGE);
        thumbnail[TIFFTAG_SUBIFD] = file.longs({file.addPage(8, 8, QByteArray(64, 7), {}, false)});
        addFlat(file, 2, 2, 1, thumbnail);
        QCOMPARE(framesOf(file), QList({7}));
    }

    void wholeSlideImageIsOneFrame()
    {
        TiffBuilder svs;
        addFlat(svs, 60, 50, 1, described("Aperio Image Library v12\n60x50|MPP = 0.5"));
        addFlat(svs, 20, 10, 2, described("Aperio Image Library v12\n60x50 -> 20x10"));
        addFlat(svs, 60, 50, 3, described("Aperio Image Library v12\nlabel 60x50"));
        addFlat(svs, 99, 40, 4, described("Aperio Image Library v12\nmacro 99x40"));
        QCOMPARE(framesOf(svs), QList({1}));

        TiffBuilder ndpi;
        const auto lens = [](const char* hex) { return Fields{{65421, {TIFF_FLOAT, 1, QByteArray::fromHex(hex)}}}; };
        addFlat(ndpi, 40, 32, 1, lens("0000a041")); // Two focal planes at 20×, one at 5×, and the macro image at -1
        addFlat(ndpi, 40, 32, 2, lens("0000a041"));
        addFlat(ndpi, 10, 8, 3, lens("0000a040"));
        addFlat(ndpi, 99, 40, 4, lens("000080bf"));
        QCOMPARE(framesOf(ndpi), QList({1, 2}));

        TiffBuilder unmarked;
        addFlat(unmarked, 63, 41, 1, tiled());
        addFlat(unmarked, 32, 21, 2, tiled());
        addFlat(unmarked, 15, 10, 3, tiled());
        addFlat(unmarked, 10, 30, 4);
        QCOMPARE(framesOf(unmarked), QList({1}));
    }

    void unmarkedSmallerPageIsAFrameUnlessItShowsTheSameImage()
    {
        for (const bool isCopy : {true, false}) {
            TiffBuilder file;
            addHalf(file, 32, 100, true);
            addHalf(file, 16, 50, isCopy);
            addFlat(file, 7, 20, 9);
            QCOMPARE(framesOf(file), isCopy ? QList({100, 9}) : QList({100, 50, 9}));
        }
    }

    void omeLabelsAreSkippedWithoutShiftingPlanes()
    {
        TiffBuilder file;
        addFlat(file, 5, 9, 1,
                described(R"(<OME><Image Name="label image"><Pixels><TiffData IFD="0"/></Pixels></Image><Image>)"
                          R"(<Pixels DimensionOrder="XYCZT" SizeC="2"><TiffData IFD="1" PlaneCount="2"/></Pixels>)"
                          "</Image></OME>"));
        addFlat(file, 4, 4, 2);
        addFlat(file, 4, 4, 3);
        QCOMPARE(framesOf(file, {.channel = 0}), QList({2}));
        QCOMPARE(framesOf(file, {.channel = 1}), QList({3}));
    }
};

OCELLUS_SUITE(tiff_frames, TiffFramesTest);

} // namespace
} // namespace ocellus::test

#include "tiff_frames_test.moc"
