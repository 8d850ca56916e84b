#include "engine/data/opencv_view.h"
#include "engine/io/image_writer.h"
#include "engine/io/inputs.h"
#include "engine/io/tiff/tiff_file.h"
#include "tests/support/images.h"
#include "tests/support/property.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QDir>
#include <opencv2/imgcodecs.hpp>

namespace ocellus::test {
namespace {

QByteArray encoded(const char* extension, const Image& image, const std::vector<int>& options = {})
{
    std::vector<unsigned char> bytes;
    cv::imencode(extension, asMat(image), bytes, options);
    return {reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)};
}

QByteArray npyFile(const char* description, const char* hex)
{
    const QByteArray header = QByteArray("{") + description + "}\n";
    return QByteArray("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + QByteArray::fromHex(hex);
}

QList<float> valuesOf(const Image& image)
{
    const Image floats = image.as(SampleType::Float32);
    return {floats.samples<float>().begin(), floats.samples<float>().end()};
}

using Tags = QMap<std::uint32_t, int>;

/// A page of 2×2 grey bytes unless `tags` say otherwise, with one strip or tile for each part of `hex`.
void writeTiff(const std::string& path, const char* mode, Tags tags, const QString& hex)
{
    Tags all{{TIFFTAG_IMAGEWIDTH, 2},
             {TIFFTAG_IMAGELENGTH, 2},
             {TIFFTAG_BITSPERSAMPLE, 8},
             {TIFFTAG_SAMPLESPERPIXEL, 1},
             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}};
    all.insert(std::move(tags));
    io::TiffFile file(path, mode);
    for (const auto& [tag, value] : all.asKeyValueRange())
        file.set(tag, value);
    std::array<std::uint16_t, 4> map{0, 0x1111, 0x2222, 0xFFFF};
    if (all[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_PALETTE)
        file.set(TIFFTAG_COLORMAP, map.data(), map.data(), map.data());
    std::uint32_t number = 0;
    for (const QString& part : hex.split('|')) {
        QByteArray bytes = QByteArray::fromHex(part.toLatin1());
        if (TIFFIsTiled(file.handle()))
            bytes.resize(TIFFTileSize(file.handle()), '\0');
        file.require((TIFFIsTiled(file.handle()) ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                         file.handle(), number++, bytes.data(), bytes.size()) > 0);
    }
}

class ImagesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void imagesRoundTrip()
    {
        const TempDir tempDir;
        QVERIFY(checkProperty([&] {
            const QString name = QString("a.") + *rc::gen::element<const char*>("npy", "tif", "png");
            const auto type = static_cast<SampleType>(*rc::gen::inRange(0, name == "a.png" ? 2 : 3));
            // A stack of grey frames three or four wide would be taken for colour.
            const Shape shape{*rc::gen::inRange(5, 40), *rc::gen::inRange(1, 40), *rc::gen::element(1, 3)};
            std::vector<Image> frames(name == "a.png" ? 1 : *rc::gen::inRange(1, 4));
            std::ranges::generate(frames, [&, seed = 0U]() mutable { return randomImage(shape, type, ++seed); });
            io::Inputs inputs(std::vector{tempDir.write(name, frames)});
            RC_ASSERT(inputs.frameCount() == std::ssize(frames));
            for (int i = 0; i < inputs.frameCount(); ++i)
                RC_ASSERT(relativeError(inputs.read(i, allocateOnHeap).image, frames[i]) == 0.0);
        }));
    }

    void formatIsDetectedByContentAndReadAsRgb()
    {
        const TempDir tempDir;
        const Image bgr =
            generateImage({16, 8, 3}, SampleType::UInt8, [](int, int, int channel) { return 30 + 100 * channel; });
        const Image rgb =
            generateImage({16, 8, 3}, SampleType::UInt8, [](int, int, int channel) { return 230 - 100 * channel; });
        tempDir.write("a.tif", rgb);
        for (const QByteArray& bytes : {encoded(".png", bgr), encoded(".jpg", bgr), encoded(".webp", bgr),
                                        encoded(".bmp", bgr), tempDir.read("a.tif")}) {
            tempDir.write("misnamed.mp4", bytes);
            QCOMPARE_LT(relativeError(tempDir.readImage("misnamed.mp4"), rgb), 0.01);
        }
    }

    void jpegExifOrientationIsApplied()
    {
        const TempDir tempDir;
        QByteArray jpeg = encoded(
            ".jpg", generateImage({32, 16}, SampleType::UInt8, [](int x, int, int) { return x < 16 ? 255 : 0; }));
        jpeg.insert(2, QByteArray::fromHex(
                           "ffe1 0022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 00000000"));
        tempDir.write("a.jpg", jpeg);
        const Image upright =
            generateImage({16, 32}, SampleType::UInt8, [](int, int y, int) { return y < 16 ? 255 : 0; });
        QCOMPARE_LT(relativeError(tempDir.readImage("a.jpg"), upright), 0.02);
    }

    void webpExifOrientationIsApplied()
    {
        const TempDir tempDir;
        constexpr int lossless = 101;
        const Image image = generateImage({2, 1, 3}, SampleType::UInt8, [](int x, int, int) { return x + 1; });
        const QByteArray body =
            "WEBPVP8X" + QByteArray::fromHex("0a000000 08000000 010000 000000") +
            encoded(".webp", image, {cv::IMWRITE_WEBP_QUALITY, lossless}).mid(12) + "EXIF" +
            QByteArray::fromHex("1a000000 49492a0008000000 0100 1201 0300 01000000 08000000 00000000");
        tempDir.write("a.webp", "RIFF" + QByteArray(1, static_cast<char>(body.size())).append(3, '\0') + body);
        QCOMPARE(tempDir.readImage("a.webp").shape().height, 2);
        QCOMPARE(valuesOf(tempDir.readImage("a.webp")), QList<float>({2, 2, 2, 1, 1, 1}));
    }

    void npyKeepsItsValues()
    {
        const TempDir tempDir;
        const auto read = [&](const char* description, const char* hex) {
            tempDir.write("a.npy", npyFile(description, hex));
            return valuesOf(tempDir.readImage("a.npy"));
        };
        QCOMPARE(read("'descr': '>i2', 'fortran_order': True, 'shape': (2, 2)", "fffe 0001 0100 0003"),
                 QList<float>({-2, 256, 1, 3}));
        QCOMPARE(read("'descr': '<f2', 'fortran_order': False, 'shape': (1, 3)", "003c 00c1 0100"),
                 QList<float>({1, -2.5, 0x1p-24}));
        QCOMPARE(read("'shape': (1, 1, 4), 'descr': '|u1', 'fortran_order': False", "01 02 03 ff"),
                 QList<float>({1, 2, 3, 255}));
        QCOMPARE(read("'descr': '|b1', 'fortran_order': False, 'shape': (2, 1)", "01 00"), QList<float>({1, 0}));
    }

    void tiffKeepsItsValues_data()
    {
        QTest::addColumn<QByteArray>("mode");
        QTest::addColumn<Tags>("tags");
        QTest::addColumn<QString>("hex");
        QTest::addColumn<QList<float>>("values");
        const auto row = [](const char* name, const char* mode, const Tags& tags, const QString& hex,
                            const QList<float>& values) {
            QTest::newRow(name) << QByteArray(mode) << tags << hex << values;
        };
        row("big-endian BigTIFF, LZW", "wb8", {{TIFFTAG_BITSPERSAMPLE, 16}, {TIFFTAG_COMPRESSION, COMPRESSION_LZW}},
            "0100 0001 ffff 0000", {1, 256, 65535, 0});
        row("1 bit, white is zero", "w", {{TIFFTAG_BITSPERSAMPLE, 1}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}},
            "80 40", {0, 1, 1, 0});
        row("12 bits", "w", {{TIFFTAG_BITSPERSAMPLE, 12}}, "001fff 800010", {1, 4095, 2048, 16});
        row("signed", "w", {{TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}}, "ff 80 7f 00", {-1, -128, 127, 0});
        row("a strip a row", "w", {{TIFFTAG_ROWSPERSTRIP, 1}}, "0102|0304", {1, 2, 3, 4});
        row("tile", "w", {{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}}, "0102" + QString(28, 'f') + "0304",
            {1, 2, 3, 4});
        row("two channels", "w", {{TIFFTAG_SAMPLESPERPIXEL, 2}}, "0105 0206 0307 0408", {1, 5, 2, 6, 3, 7, 4, 8});
        row("turned right", "w", {{TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP}}, "01020304", {3, 1, 4, 2});
        row("planar", "w",
            {{TIFFTAG_IMAGELENGTH, 1},
             {TIFFTAG_SAMPLESPERPIXEL, 3},
             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}},
            "0104|0205|0306", {1, 2, 3, 4, 5, 6});
        row("palette", "w",
            {{TIFFTAG_IMAGELENGTH, 1}, {TIFFTAG_BITSPERSAMPLE, 2}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}, "70",
            {17, 17, 17, 255, 255, 255});
    }

    void tiffKeepsItsValues()
    {
        QFETCH(const QByteArray, mode);
        QFETCH(const Tags, tags);
        QFETCH(const QString, hex);
        QFETCH(const QList<float>, values);
        const TempDir tempDir;
        writeTiff(tempDir.path("a.tif"), mode.constData(), tags, hex);
        QCOMPARE(valuesOf(tempDir.readImage("a.tif")), values);
    }

    void tiffKeepsItsScale()
    {
        const TempDir tempDir;
        const PixelSize size{0.25, 0.3, 2.5};
        const auto writer = io::openTiffWriter(tempDir.path("a.tif"), {});
        writer->write({.frame = {.pixelSize = size}, .image = randomImage({3, 2}, SampleType::UInt8)});
        writer->close()->commit();
        QVERIFY(io::Inputs(std::vector{tempDir.path("a.tif")}).read(0, allocateOnHeap).pixelSize == size);
    }

    void foldersSortNaturallyAndSkipOtherFiles()
    {
        const TempDir tempDir;
        const Image image = randomImage({2, 2}, SampleType::UInt8);
        const std::vector expected{tempDir.write("s 2.png", image), tempDir.write("S 9.tif", image),
                                   tempDir.write("s 10", encoded(".png", image))};
        tempDir.write("notes.txt", "text");
        tempDir.write("._s 2.png", "fork");
        QVERIFY(QDir(tempDir.folder()).mkdir("more.png"));
        QVERIFY(io::Inputs(std::vector{tempDir.folder().toStdString()}).files() == expected);
    }

    void brokenFilesAreRefusedByNameAndCause_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const TempDir tempDir;
        const Image image = randomImage({64, 64, 3}, SampleType::UInt8);
        for (const char* extension : {".png", ".jpg", ".webp", ".bmp"})
            QTest::newRow(extension) << encoded(extension, image).chopped(500) << "cut short";
        tempDir.write("whole.tif", image);
        QTest::newRow(".tif") << tempDir.read("whole.tif").chopped(500) << "cut short";
        tempDir.write("a.npy", image);
        QTest::newRow(".npy") << tempDir.read("a.npy").chopped(1) << "cut short";
        QTest::newRow("empty") << QByteArray() << "empty";
        QTest::newRow("text") << QByteArray("hello\n").repeated(999) << "not a PNG";
        QTest::newRow("complex") << npyFile("'descr': '<c8', 'fortran_order': False, 'shape': (1, 1)", "")
                                 << "only integers and floats";

        const QString hugeSize = "900000×900000";
        QTest::newRow("vast PNG") << encoded(".png", image).replace(16, 8, QByteArray::fromHex("000dbba0000dbba0"))
                                  << hugeSize;
        QTest::newRow("vast BMP") << encoded(".bmp", image).replace(18, 8, QByteArray::fromHex("a0bb0d00a0bb0d00"))
                                  << hugeSize;
        QTest::newRow("vast .npy") << npyFile("'descr': '|u1', 'fortran_order': False, 'shape': (900000, 900000)", "")
                                   << hugeSize;
        writeTiff(tempDir.path("a.tif"), "w",
                  {{TIFFTAG_IMAGEWIDTH, 900000}, {TIFFTAG_IMAGELENGTH, 900000}, {TIFFTAG_ROWSPERSTRIP, 1}}, "00");
        QTest::newRow("vast TIFF") << tempDir.read("a.tif") << hugeSize;
    }

    void brokenFilesAreRefusedByNameAndCause()
    {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const TempDir tempDir;
        const QString path = QString::fromStdString(tempDir.write("broken.txt", bytes));
        const QString error = errorOf([&] { tempDir.readImage("broken.txt"); });
        VERIFY_CONTAINS(error, "1: Cannot read \"" + path);
        VERIFY_CONTAINS(error, cause);
    }
};

OCELLUS_SUITE(images, ImagesTest);

} // namespace
} // namespace ocellus::test

#include "images_test.moc"
