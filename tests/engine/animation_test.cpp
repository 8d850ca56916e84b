#include "engine/io/inputs.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/video_files.h"

namespace ocellus::test {
namespace {

/// A square that moves over a still ramp, so that encoders store only what changes.
std::vector<Image> squareOverRamp(int channels, SampleType type = SampleType::UInt8)
{
    const int gain = type == SampleType::UInt8 ? 1 : 251;
    std::vector<Image> frames(8);
    for (int n = 0; n < std::ssize(frames); ++n) {
        frames[n] = generateImage({64, 32, channels}, type, [=](int x, int y, int c) {
            return gain * (std::abs(x - 8 - 6 * n) < 5 && std::abs(y - 15) < 5 ? 250 - 9 * c : x + y + 20 * c);
        });
    }
    return frames;
}

class AnimationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void allFramesAreReadInAnyOrder_data()
    {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<double>("tolerance");
        QTest::newRow("grey PNG") << "gray"
                                  << "-f apng a.png" << 0.0;
        QTest::newRow("16-bit PNG") << "gray16le"
                                    << "-f apng a.png" << 0.0;
        QTest::newRow("RGB PNG") << "rgb24"
                                 << "-f apng a.png" << 0.0;
        QTest::newRow("blended PNG") << "rgb24"
                                     << "-pix_fmt rgba -f apng a.png" << 0.0;
        QTest::newRow("lossless WebP") << "rgb24"
                                       << "-c:v libwebp_anim -lossless 1 -pix_fmt bgra a.webp" << 0.0;
        QTest::newRow("lossy WebP") << "rgb24"
                                    << "-c:v libwebp_anim -q:v 95 a.webp" << 0.15;
        QTest::newRow("Motion JPEG") << "rgb24"
                                     << "-q:v 1 -pix_fmt yuvj444p a.mjpeg" << 0.1;
    }

    void allFramesAreReadInAnyOrder()
    {
        QFETCH(const QString, format);
        QFETCH(const QString, arguments);
        QFETCH(const double, tolerance);
        const TempDir tempDir;
        const std::vector frames =
            squareOverRamp(format == "rgb24" ? 3 : 1, format == "gray16le" ? SampleType::UInt16 : SampleType::UInt8);
        QVERIFY(encode(tempDir, frames, format, arguments));
        const QString name = arguments.section(' ', -1);
        io::Inputs animation(std::vector{tempDir.path(name)});
        QCOMPARE(animation.frameCount(), 8);
        for (const int index : {5, 2, 7, 3, 4, 0, 6, 1})
            QCOMPARE_LE(relativeError(animation.read(index, allocateOnHeap).image, frames[index]), tolerance);
        VERIFY_NEAR(animation.frameRate().value_or(0), name == "a.mjpeg" ? 0 : 30, 0.1);

        tempDir.write("cut", tempDir.read(name).chopped(40));
        VERIFY_CONTAINS(errorOf([&] { tempDir.readImage("cut"); }), "cut short");
    }

    void drawingOnTransparencyLeavesNoTrail()
    {
        const TempDir tempDir;
        const std::vector grey = squareOverRamp(1);
        std::vector<Image> frames(grey.size());
        std::ranges::transform(grey, frames.begin(), [](const Image& frame) {
            return generateImage({64, 32, 4}, SampleType::UInt8,
                                 [&](int x, int y, int c) { return c == 3 && frame.at(x, y) == 250 ? 255 : 0; });
        });
        const Image last = generateImage({64, 32, 3}, SampleType::UInt8,
                                         [&](int x, int y, int) { return grey[7].at(x, y) == 250 ? 0 : 255; });
        for (const QString arguments : {"-f apng a.png", "-c:v libwebp_anim -lossless 1 a.webp"}) {
            QVERIFY(encode(tempDir, frames, "rgba", arguments));
            QCOMPARE(relativeError(tempDir.readImage(arguments.section(' ', -1), 7), last), 0);
        }
    }

    void jpegWithPreviewsOrTrailingBytesIsOneImage()
    {
        const TempDir tempDir;
        tempDir.write("a.jpg", squareOverRamp(3)[0]);
        tempDir.write("small.jpg", randomImage({8, 8, 3}, SampleType::UInt8));
        const QByteArray image = tempDir.read("a.jpg");
        const auto withSegment = [&](char marker, const QByteArray& data) {
            const qint64 length = data.size() + 2;
            return QByteArray(image).insert(2, littleEndianBytes(1, {0xFF, marker, length >> 8, length}) + data);
        };
        const auto countOf = [&](const QByteArray& bytes) {
            return io::Inputs(std::vector{tempDir.write("b", bytes)}).frameCount();
        };
        const QByteArray withThumbnail = withSegment('\xE1', QByteArray("Exif\0\0", 6) + image);
        QCOMPARE(countOf(withThumbnail), 1);
        QCOMPARE(countOf(withSegment('\xE2', QByteArray("MPF\0", 4)) + image), 1);
        QCOMPARE(countOf(image + tempDir.read("small.jpg")), 1);
        QCOMPARE(countOf(image + "trailer \xFF\xD8\xFF"), 1);
        QCOMPARE(countOf((withThumbnail + QByteArray(3, '\0')).repeated(3)), 3);
    }
};

OCELLUS_SUITE(animation, AnimationTest);

} // namespace
} // namespace ocellus::test

#include "animation_test.moc"
