#include "engine/io/image_writer.h"
#include "engine/io/inputs.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"
#include "tests/support/video_files.h"

namespace ocellus::test {
namespace {

constexpr int clipFrames = 60;

/// Each frame shows its own number as six stripes.
std::vector<Image> numberedClip()
{
    std::vector<Image> frames(clipFrames);
    for (int n = 0; n < clipFrames; ++n)
        frames[n] =
            generateImage({96, 32}, SampleType::UInt8, [n](int x, int, int) { return (n >> (x / 16) & 1) * 255; });
    return frames;
}

int numberOn(const Image& frame)
{
    int number = 0;
    for (int bit = 0; bit < 6; ++bit)
        number |= int{frame.at(16 * bit + 8, 16) > 128} << bit;
    return number;
}

class VideoTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void framesAreExactInAnyOrder_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<double>("lastTime");
        const QString h264 = "-c:v libx264 -g 20 -bf 3 -b_strategy 0 -sc_threshold 0 -pix_fmt yuv420p ";
        const QString uneven = "-vf setpts='(N+gt(N,20)*(N-20))/30/TB' -vsync vfr ";
        QTest::newRow("B-frames") << h264 + "a.mp4" << 59.0 / 30;
        QTest::newRow("open groups") << h264 + "-g 18 -x264-params open-gop=1 a.mp4" << 59.0 / 30;
        QTest::newRow("open groups at cuts") << "-g 20 -pix_fmt yuv420p -x264-params open-gop=1 a.mp4" << 59.0 / 30;
        QTest::newRow("variable rate") << uneven + h264 + "a.mp4" << 98.0 / 30;
        QTest::newRow("variable rate, Matroska") << uneven + h264 + "a.mkv" << 98.0 / 30;
        QTest::newRow("transport stream") << h264 + "a.ts" << 59.0 / 30;
        QTest::newRow("AVI") << h264 + "a.avi" << 59.0 / 30;
        QTest::newRow("stamps in decoding order") << h264 + "-bsf:v setts=ts=DTS-STARTDTS a.mp4" << 59.0 / 30;
        QTest::newRow("no container") << h264 + "a.h264" << 59.0 / 30;
    }

    void framesAreExactInAnyOrder()
    {
        QFETCH(const QString, arguments);
        QFETCH(const double, lastTime);
        const TempDir tempDir;
        QVERIFY(encode(tempDir, numberedClip(), "gray", arguments));
        const std::vector path{tempDir.path(arguments.section(' ', -1))};
        io::Inputs video(path);
        QCOMPARE(video.frameCount(), clipFrames);
        for (int i = 0; i < clipFrames; ++i)
            QCOMPARE(numberOn(video.read((41 + 37 * i) % clipFrames, allocateOnHeap).image),
                     (41 + 37 * i) % clipFrames);
        io::Inputs inOrder(path);
        for (int i = 0; i < clipFrames; ++i)
            QCOMPARE(numberOn(inOrder.read(i, allocateOnHeap).image), i);
        QCOMPARE_LT(std::abs(inOrder.read(clipFrames - 1, allocateOnHeap).time - lastTime), 0.002);
    }

    void coloursFollowTheMatrixAndRange()
    {
        const TempDir tempDir;
        const Image colour = generateImage({32, 32, 3}, SampleType::UInt8, [](int, int, int channel) {
            return std::array{200, 40, 90}.at(channel);
        });
        for (const char* tags : {"bt709:out_range=tv -colorspace bt709 -color_range tv",
                                 "bt2020:out_range=tv -colorspace bt2020nc -color_range tv",
                                 "smpte240m:out_range=tv -colorspace smpte240m -color_range tv",
                                 "bt601:out_range=pc -colorspace bt470bg -color_range pc"}) {
            QVERIFY(encode(tempDir, {colour}, "rgb24",
                           QString("-c:v ffv1 -pix_fmt yuv420p -vf scale=out_color_matrix=%1 a.mkv").arg(tags)));
            QCOMPARE_LT(relativeError(tempDir.readImage("a.mkv"), colour), 0.012);
        }
    }

    void highBitDepthGreyKeepsItsValues()
    {
        const TempDir tempDir;
        const Image deep = randomImage({24, 20}, SampleType::UInt16);
        const Image tenBits = rescaled(deep, 1023.0 / 65535, 0, SampleType::UInt16);
        QVERIFY(encode(tempDir, {deep}, "gray16le", "-c:v ffv1 16.mkv") &&
                encode(tempDir, {tenBits}, "gray10le", "-c:v ffv1 10.mkv"));
        QCOMPARE(relativeError(tempDir.readImage("16.mkv"), deep), 0);
        QCOMPARE(relativeError(tempDir.readImage("10.mkv"), tenBits), 0);
    }

    void bayerVideoKeepsItsDepthAndHasNoSeams()
    {
        const TempDir tempDir;
        QVERIFY(encode(tempDir, {randomImage({24, 20}, SampleType::UInt16)}, "bayer_rggb16le", "-c copy a.nut") &&
                ffmpeg(tempDir, "-i a.nut -vf scale=threads=1,format=rgb48le a.tif"));
        const Image read = tempDir.readImage("a.nut");
        QCOMPARE(read.type(), SampleType::UInt16);
        QCOMPARE(relativeError(read, tempDir.readImage("a.tif")), 0);

        QVERIFY(encode(tempDir, {randomImage({24, 1}, SampleType::UInt8)}, "bayer_rggb8", "-c copy row.nut"));
        QVERIFY_THROWS_EXCEPTION(Error, tempDir.readImage("row.nut"));
    }

    void rotationIsAppliedAsPlayersDo()
    {
        const TempDir tempDir;
        QVERIFY(encode(tempDir,
                       {generateImage({64, 32}, SampleType::UInt8, [](int x, int y, int) { return 2 * x + 3 * y; })},
                       "gray", "-pix_fmt yuv420p a.mp4"));
        for (const int degrees : {90, 180, 270}) {
            QVERIFY(ffmpeg(tempDir, QString("-i a.mp4 -c copy -metadata:s:v rotate=%1 b.mp4").arg(degrees)) &&
                    ffmpeg(tempDir, "-i b.mp4 b.png"));
            QCOMPARE_LT(relativeError(tempDir.readImage("b.mp4"), tempDir.readImage("b.png")), 0.02);
        }
    }

    void truncatedFileIsRefused()
    {
        const TempDir tempDir;
        std::vector<Image> frames(clipFrames);
        std::ranges::generate(frames, [seed = 0U]() mutable {
            return randomImage({64, 48}, SampleType::UInt8, ++seed);
        });
        for (const QString arguments : {"a.mp4", "-movflags faststart a.mp4", "a.mkv", "a.avi"}) {
            QVERIFY(encode(tempDir, frames, "gray", arguments));
            const QByteArray whole = tempDir.read(arguments.section(' ', -1));
            tempDir.write("cut", whole.left(whole.size() * 2 / 3));
            VERIFY_CONTAINS(errorOf([&] { tempDir.readImage("cut"); }), "cut short");
        }
    }

    void playlistIsNotFollowed()
    {
        const TempDir tempDir;
        QVERIFY(encode(tempDir, numberedClip(), "gray", "a.ts"));
        tempDir.write("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\na.ts\n#EXT-X-ENDLIST\n");
        VERIFY_CONTAINS(errorOf([&] { tempDir.readImage("list.m3u8"); }), "is not a PNG");
    }

    void exportKeepsEveryFrameItsTimeAndAnOddSize()
    {
        const TempDir tempDir;
        const std::array times{0.0, 0.04, 0.5, 0.52, 0.56};
        const auto writer = io::openVideoWriter(tempDir.path("a.mp4"), {5, 25});
        const auto frameAt = [](int n) {
            return generateImage({33, 21, 3}, SampleType::UInt8,
                                 [n](int, int, int channel) { return 40 * n + 30 * channel + 20; });
        };
        for (int n = 0; n < 5; ++n)
            writer->write({.frame = {.time = 7 + times.at(n)}, .image = frameAt(n)});
        writer->close()->commit();

        io::Inputs video(std::vector{tempDir.path("a.mp4")});
        QCOMPARE(video.frameCount(), 5);
        for (int n = 0; n < 5; ++n) {
            const Frame frame = video.read(n, allocateOnHeap);
            QCOMPARE(frame.time, times.at(n));
            QVERIFY((frame.image.shape() == Shape{34, 22, 3}));
            QCOMPARE_LE(std::abs(frame.image.at(32, 20, 2) - frameAt(n).at(32, 20, 2)), 4);
        }
    }
};

OCELLUS_SUITE(video, VideoTest);

} // namespace
} // namespace ocellus::test

#include "video_test.moc"
