#include "engine/io/inputs.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/video_files.h"

namespace ocellus::test {
namespace {

/// Packs the samples at `bits` bits each, most significant bit first.
QByteArray packedSamples(const Image& image, int bits)
{
    QByteArray bytes;
    std::uint32_t pending = 0;
    int count = 0;
    for (const std::uint16_t sample : image.samples<std::uint16_t>()) {
        pending = pending << bits | sample;
        for (count += bits; count >= 8; count -= 8)
            bytes += static_cast<char>(pending >> (count - 8));
    }
    return bytes;
}

Image randomCounts(Shape shape, int bits)
{
    return rescaled(randomImage(shape, SampleType::UInt16), ((1 << bits) - 1) / 65535.0, 0,
                    bits > 8 ? SampleType::UInt16 : SampleType::UInt8);
}

/// As a BMP stores it: from the bottom up, and in BGR order.
Image asBitmapRows(const Image& image)
{
    const Shape shape = image.shape();
    return generateImage(shape, image.type(), [&](int x, int y, int c) {
        return image.at(x, shape.height - 1 - y, shape.channels - 1 - c);
    });
}

Image plainSensorColour()
{
    return generateImage({8, 6, 3}, SampleType::UInt16, [](int, int, int c) { return 900 - 400 * c; });
}

/// What a sensor with that pattern, such as "RGGB", records of plainSensorColour().
Image mosaicOfPattern(const QString& pattern)
{
    return generateImage({8, 6}, SampleType::UInt16, [&](int x, int y, int) {
        return 900 - 400 * QString("RGB").indexOf(pattern[y % 2 * 2 + x % 2]);
    });
}

/// Builds a Phantom .cine file of three equal frames of 8×6 pixels.
struct CineBuilder {
    QByteArray pixels;
    int bitCount = 16;
    int packing = 0;
    int compression = 0;
    QMap<int, int> setup; ///< Fields by their offsets
    QByteArray blocks;

    QByteArray bytes() const
    {
        constexpr int setupSize = 1000;
        QByteArray fields = QByteArray(setupSize, '\0').replace(140, 4, "ST" + littleEndianBytes(2, {setupSize}));
        fields.replace(768, 4, littleEndianBytes(4, {1000}));
        for (const auto& [offset, value] : setup.asKeyValueRange())
            fields.replace(offset, 4, littleEndianBytes(4, {value}));
        const QByteArray frame = littleEndianBytes(4, {12, 0, pixels.size()}) + pixels;
        const qint64 table = 84 + setupSize + blocks.size();
        return "CI" + littleEndianBytes(2, {44, compression, 1}) +
               littleEndianBytes(4, {0, 3, 0, 3, 44, 84, table, 0, 0}) +
               littleEndianBytes(4, {40, 8, 6, bitCount << 16 | 1, packing, 0, 0, 0, 0, 0}) + fields + blocks +
               littleEndianBytes(8, {table + 24, table + 24 + frame.size(), table + 24 + 2 * frame.size()}) +
               frame.repeated(3);
    }
};

QByteArray serFile(const QByteArray& pixels, Shape shape, int colourId, int depth, int flag, int frames = 1)
{
    return "LUCAM-RECORDER" + littleEndianBytes(4, {0, colourId, flag, shape.width, shape.height, depth, frames}) +
           QByteArray(136, '\0') + pixels.repeated(frames);
}

class CameraFilesTest : public QObject {
    Q_OBJECT

    Image read(const QByteArray& bytes) const
    {
        tempDir_.write("a", bytes);
        return tempDir_.readImage("a");
    }

    TempDir tempDir_;

private Q_SLOTS:
    void cineKeepsRawValues()
    {
        for (const int bits : {8, 10, 12, 14, 16}) {
            for (const int channels : {1, 3}) {
                const Image counts = randomCounts({8, 6, channels}, bits);
                const CineBuilder cine{.pixels = bytesOf(asBitmapRows(counts)),
                                       .bitCount = channels * (bits > 8 ? 16 : 8),
                                       .setup = {{896, bits}}};
                QCOMPARE(relativeError(read(cine.bytes()), counts), 0);
            }
        }
        for (const auto& [bits, packing] : {std::pair(10, 256), std::pair(12, 1024)}) {
            const Image counts = randomCounts({8, 6}, bits);
            QCOMPARE(relativeError(read(CineBuilder{packedSamples(counts, bits), 16, packing}.bytes()), counts), 0);
        }
    }

    void cineMosaicsAreInterpolated()
    {
        const CineBuilder plain{bytesOf(asBitmapRows(mosaicOfPattern("GBRG"))), 16, 0, 2, {{808, 3}}};
        QCOMPARE(relativeError(read(plain.bytes()), plainSensorColour()), 0);
        const CineBuilder packed{packedSamples(mosaicOfPattern("RGGB"), 10), 16, 256, 2, {{808, 4}, {760, 1}}};
        QCOMPARE(relativeError(read(packed.bytes()), plainSensorColour()), 0);
    }

    void cineIsFlippedAndRotated()
    {
        const Image counts = randomCounts({8, 6}, 12);
        const auto topLeftWith = [&](const QMap<int, int>& setup) {
            return read(CineBuilder{.pixels = bytesOf(asBitmapRows(counts)), .setup = setup}.bytes()).at(0, 0);
        };
        QCOMPARE(topLeftWith({{756, 1}}), counts.at(7, 0));
        QCOMPARE(topLeftWith({{760, 1}}), counts.at(0, 5));
        QCOMPARE(topLeftWith({{884, 90}}), counts.at(7, 0));
        QCOMPARE(topLeftWith({{884, -90}}), counts.at(0, 5));
    }

    void cineTimesComeFromItsStampsOrElseItsRate()
    {
        CineBuilder cine{QByteArray(96, '\0')};
        QCOMPARE(io::Inputs(std::vector{tempDir_.write("a", cine.bytes())}).read(2, allocateOnHeap).time, 0.002);
        constexpr std::int64_t start = std::int64_t{1'700'000'000} << 32;
        cine.blocks = littleEndianBytes(4, {12, 1003, 0, 32, 1002}) +
                      littleEndianBytes(8, {start, start + (1 << 25), start + (1 << 26)});
        io::Inputs decimated(std::vector{tempDir_.write("a", cine.bytes())});
        VERIFY_NEAR(decimated.read(2, allocateOnHeap).time, 1.0 / 64, 1e-6);
        VERIFY_NEAR(decimated.frameRate().value(), 128, 0.01);
    }

    void serIsReadInEitherByteOrderWhateverItsFlagSays()
    {
        const Image dim = randomCounts({40, 30}, 12);
        const Image bright =
            generateImage({40, 30}, SampleType::UInt16, [](int x, int y, int) { return 30000 + 37 * x + 91 * y; });
        for (const int flag : {0, 1}) {
            for (const auto& [counts, depth] : {std::pair(dim, 12), std::pair(dim, 16), std::pair(bright, 16)}) {
                QCOMPARE(relativeError(read(serFile(bytesOf(counts), {40, 30}, 0, depth, flag)), counts), 0);
                QCOMPARE(relativeError(read(serFile(packedSamples(counts, 16), {40, 30}, 0, depth, flag)), counts), 0);
            }
        }
    }

    void serUsesItsFlagIfByteOrderIsAmbiguous()
    {
        const Image shifted = rescaled(randomCounts({40, 30}, 8), 256, 0, SampleType::UInt16);
        for (const Image& counts : {shifted, randomCounts({40, 30}, 16)}) {
            QCOMPARE(relativeError(read(serFile(bytesOf(counts), {40, 30}, 0, 16, 0)), counts), 0);
            QCOMPARE(relativeError(read(serFile(packedSamples(counts, 16), {40, 30}, 0, 16, 1)), counts), 0);
        }
    }

    void serColoursComeAsRgb()
    {
        const Image rgb = plainSensorColour();
        int colourId = 8;
        for (const char* pattern : {"RGGB", "GRBG", "GBRG", "BGGR"})
            QCOMPARE(relativeError(read(serFile(bytesOf(mosaicOfPattern(pattern)), {8, 6}, colourId++, 10, 0)), rgb),
                     0);
        QCOMPARE(relativeError(read(serFile(bytesOf(rgb), {8, 6}, 100, 10, 0)), rgb), 0);
        QCOMPARE(relativeError(read(serFile(bytesOf(asBitmapRows(rgb)), {8, 6}, 101, 10, 0)), rgb), 0);
    }

    void serHasTimesOnlyFromItsTrailer()
    {
        const QByteArray frames = serFile(QByteArray(48, '\1'), {8, 6}, 0, 8, 0, 3);
        QVERIFY(!io::Inputs(std::vector{tempDir_.write("a", frames)}).frameRate());
        constexpr std::int64_t start = 638'000'000'000'000'000;
        io::Inputs timed(
            std::vector{tempDir_.write("a", frames + littleEndianBytes(8, {start, start + 50'123, start + 117'000}))});
        QCOMPARE(timed.read(1, allocateOnHeap).time, 0.0050123);
        QCOMPARE(timed.read(2, allocateOnHeap).time, 0.0117);
    }

    void unreadableFilesGiveTheCause()
    {
        const auto errorFor = [&](const QByteArray& bytes) { return errorOf([&] { read(bytes); }); };
        const QByteArray pixels(96, '\0');
        VERIFY_CONTAINS(errorFor(CineBuilder{pixels}.bytes().chopped(1)), "cut short");
        VERIFY_CONTAINS(errorFor(CineBuilder{.pixels = pixels, .compression = 1}.bytes()), "JPEG compression");
        VERIFY_CONTAINS(errorFor(CineBuilder{pixels, 16, 0, 2, {{808, 1}}}.bytes()), "colour filter array 1");
        VERIFY_CONTAINS(errorFor(serFile(pixels, {8, 6}, 0, 16, 0, 2).chopped(1)), "cut short");
        VERIFY_CONTAINS(errorFor(serFile(pixels, {8, 6}, 16, 16, 0)), "colour mode 16");
        VERIFY_CONTAINS(errorFor(serFile(pixels, {900000, 900000}, 0, 16, 0)), "900000×900000");
    }
};

OCELLUS_SUITE(camera_files, CameraFilesTest);

} // namespace
} // namespace ocellus::test

#include "camera_files_test.moc"
