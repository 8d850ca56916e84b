#include "engine/io/inputs.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/tiff_builder.h"

#include <tiff.h>

#include <cmath>

namespace ocellus::test {
namespace {

class TiffValuesTest : public QObject {
    Q_OBJECT

    using Fields = TiffBuilder::Fields;

    const TiffBuilder tiff_;

    /// The samples of a page of 2×1 pixels.
    static QList<float> read(const char* hex, const Fields& fields)
    {
        TiffBuilder file;
        file.addPage(2, 1, QByteArray::fromHex(hex), fields);
        const TempDir tempDir;
        tempDir.write("a.tif", file.bytes());
        const Image image = tempDir.readImage("a.tif").as(SampleType::Float32);
        return {image.samples<float>().begin(), image.samples<float>().end()};
    }

    static Fields imageJ(const QByteArray& lines, Fields fields = {})
    {
        fields[TIFFTAG_IMAGEDESCRIPTION] = TiffBuilder::text("ImageJ=1.53t\n" + lines);
        return fields;
    }

    Fields greenPalette() const
    {
        QList<quint16> map(768);
        for (int i = 0; i < 256; ++i)
            map[256 + i] = static_cast<quint16>(i << 8);
        return {{TIFFTAG_PHOTOMETRIC, tiff_.shorts({PHOTOMETRIC_PALETTE})}, {TIFFTAG_COLORMAP, tiff_.shorts(map)}};
    }

    Fields samples(quint16 photometric, int count, quint16 bits, Fields more = {}) const
    {
        more.insert({{TIFFTAG_PHOTOMETRIC, tiff_.shorts({photometric})},
                     {TIFFTAG_SAMPLESPERPIXEL, tiff_.shorts({static_cast<quint16>(count)})},
                     {TIFFTAG_BITSPERSAMPLE, tiff_.shorts(QList<quint16>(count, bits))}});
        return more;
    }

private Q_SLOTS:
    void microscopistsLookupTableIsDisplayOnly()
    {
        const QList<float> green{0, 20, 0, 0, 180, 0};
        QCOMPARE(read("14b4", greenPalette()), green);
        QCOMPARE(read("14b4", imageJ("", greenPalette())), QList<float>({20, 180}));
        QCOMPARE(read("14b4", imageJ("8bitcolor=true\n", greenPalette())), green);
        Fields ome = greenPalette();
        ome[TIFFTAG_IMAGEDESCRIPTION] = TiffBuilder::text("<OME><Image><Pixels/></Image></OME>");
        QCOMPARE(read("14b4", ome), QList<float>({20, 180}));
    }

    void imageJsInvertedLookupTableIsDisplayOnly()
    {
        const Fields inverted = samples(PHOTOMETRIC_MINISWHITE, 1, 16);
        QCOMPARE(read("1400 b400", inverted), QList<float>({65515, 65355}));
        QCOMPARE(read("1400 b400", imageJ("", inverted)), QList<float>({20, 180}));
    }

    void imageJSignedSamplesAreRestored()
    {
        const QByteArray lines = "cf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value\n";
        const Fields wide = samples(PHOTOMETRIC_MINISBLACK, 1, 16);
        QCOMPARE(read("b07f ffff", imageJ(lines, wide)), QList<float>({-80, 32767}));
        Fields alreadySigned = wide;
        alreadySigned[TIFFTAG_SAMPLEFORMAT] = tiff_.shorts({SAMPLEFORMAT_INT});
        QCOMPARE(read("b0ff ff7f", imageJ(lines, alreadySigned)), QList<float>({-80, 32767}));
        QCOMPARE(read("010203 040506", imageJ(lines, samples(PHOTOMETRIC_RGB, 3, 8))),
                 QList<float>({1, 2, 3, 4, 5, 6}));
        QCOMPARE(read("01 09", imageJ("cf=0\nc0=-4\nc1=1\nvunit=a\nzeroclip=true\n")), QList<float>({0, 5}));
    }

    void calibrationFunctionsGiveWhatImageJMeasures()
    {
        // What ImageJ 1.53t's Calibration.getCValue gives for the sample 7.
        const QMap<int, double> expected{{0, 5.5},        {1, 152.5},     {2, 13872.5},     {3, 13896.51},
                                         {4, 66.2309},    {5, 5.2915025}, {6, 2.5055258},   {7, 24.96553},
                                         {8, 55.156055},  {9, 2.6931472}, {10, 0.06887052}, {11, 3.0603948},
                                         {12, 0.5074813}, {13, 4.939605}, {21, 1.5614421}};
        for (const auto& [function, value] : expected.asKeyValueRange()) {
            const QByteArray lines =
                "cf=" + QByteArray::number(function) + "\nc0=2.0\nc1=0.5\nc2=3.0\nc3=40.0\nc4=1.0E-2\nvunit=a\n";
            VERIFY_NEAR(read("0707", imageJ(lines)).front(), value, 1e-6 * value);
        }
        VERIFY_NEAR(read("f800", imageJ("cf=21\nvunit=OD\n", samples(PHOTOMETRIC_MINISWHITE, 1, 8))).front(),
                    expected[21], 1e-5);
        QVERIFY(std::isnan(read("0307", imageJ("cf=9\nc0=2\nc1=1\nc2=3\nvunit=a\n")).front()));
    }

    void alphaOnlyDrawingIsRead()
    {
        const Fields alpha{{TIFFTAG_EXTRASAMPLES, tiff_.shorts({EXTRASAMPLE_UNASSALPHA})}};
        const Fields grey = samples(PHOTOMETRIC_MINISBLACK, 2, 8, alpha);
        QCOMPARE(read("ff00 ffc8", grey), QList<float>({0, 200}));
        QCOMPARE(read("ffffff00 ffffffc8", samples(PHOTOMETRIC_RGB, 4, 8, alpha)),
                 QList<float>({0, 0, 0, 200, 200, 200}));
        QCOMPARE(read("0000 00c8", grey), QList<float>({255, 55}));
        QCOMPARE(read("0500 06c8", grey), QList<float>({5, 6}));
        QCOMPARE(read("05c8 05c8", grey), QList<float>({5, 5}));
        // With no tag that calls it alpha, the second sample is data.
        QCOMPARE(read("0500 05c8", samples(PHOTOMETRIC_MINISBLACK, 2, 8)), QList<float>({5, 0, 5, 200}));
    }

    void unsupportedTiffVariantIsNamed()
    {
        const auto with = [&](quint16 tag, const QList<quint16>& values, Fields fields = {}) {
            fields[tag] = tiff_.shorts(values);
            return fields;
        };
        const QList<std::pair<Fields, QString>> kinds{
            {samples(PHOTOMETRIC_SEPARATED, 4, 16), "16-bit CMYK"},
            {samples(PHOTOMETRIC_ICCLAB, 3, 8), "8-bit ICC Lab"},
            {with(TIFFTAG_SAMPLEFORMAT, {3, 3, 3}, samples(PHOTOMETRIC_CIELAB, 3, 32)), "32-bit float CIE Lab"},
            {samples(4711, 1, 8), "colour space 4711"},
            {with(TIFFTAG_COMPRESSION, {33005}), "JPEG 2000"},
            {with(TIFFTAG_COMPRESSION, {4711}), "compression 4711"},
            {with(TIFFTAG_SAMPLEFORMAT, {SAMPLEFORMAT_COMPLEXIEEEFP}, samples(1, 1, 64)), "complex samples"},
            {with(TIFFTAG_BITSPERSAMPLE, {5, 6, 5}, samples(PHOTOMETRIC_RGB, 3, 8)), "BitsPerSample"},
            {with(TIFFTAG_PREDICTOR, {34892}, with(TIFFTAG_COMPRESSION, {COMPRESSION_LZW})), "Predictor"}};
        for (const auto& kind : kinds) {
            const QString error = errorOf([&] { read(QByteArray(64, '0').constData(), kind.first); });
            VERIFY_CONTAINS(error, "a kind of TIFF that Ocellus does not read");
            VERIFY_CONTAINS(error, kind.second);
        }
        QCOMPARE(read("00000000 ff000000", samples(PHOTOMETRIC_SEPARATED, 4, 8)),
                 QList<float>({255, 255, 255, 0, 255, 255}));
        VERIFY_CONTAINS(errorOf([&] { read("ffffffff", with(TIFFTAG_COMPRESSION, {COMPRESSION_LZW})); }), "damaged");
    }
};

OCELLUS_SUITE(tiff_values, TiffValuesTest);

} // namespace
} // namespace ocellus::test

#include "tiff_values_test.moc"
