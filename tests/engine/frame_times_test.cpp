#include "engine/analysis/measurer.h"
#include "engine/io/inputs.h"
#include "engine/io/video/frame_times.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"
#include "tests/support/video_files.h"

namespace ocellus::test {
namespace {

/// The periods from 0 up to `end`, without the dropped ones.
std::vector<int> periodsWithout(int end, std::initializer_list<int> dropped)
{
    std::vector<int> periods;
    for (int period = 0; period < end; ++period) {
        if (std::ranges::count(dropped, period) == 0)
            periods.push_back(period);
    }
    return periods;
}

class FrameTimesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void containersKeepTheRateAndTheGaps_data()
    {
        QTest::addColumn<double>("rate");
        QTest::addColumn<QString>("arguments");
        const QString h264 = "-c:v libx264 -pix_fmt yuv420p ";
        for (const double rate : {30000.0 / 1001, 240.0, 600.0, 800.0, 1000.0})
            QTest::addRow("Matroska at %g", rate) << rate << h264 + "a.mkv";
        QTest::newRow("WebM") << 600.0 << "-c:v libvpx a.webm";
        QTest::newRow("FLV") << 240.0 << h264 + "a.flv";
        QTest::newRow("GIF") << 100.0 << "a.gif";
        QTest::newRow("MP4") << 1000.0 << h264 + "a.mp4";
        QTest::newRow("MP4 that counts frames") << 50.0 << h264 + "-video_track_timescale 50 a.mp4";
        QTest::newRow("QuickTime's clock") << 240.0 << h264 + "-video_track_timescale 600 a.mov";
        QTest::newRow("H.264 in AVI") << 25.0 << h264 + "a.avi";
        QTest::newRow("MPEG-4 with B-frames in AVI") << 25.0 << "-c:v mpeg4 -bf 2 a.avi";
        QTest::newRow("MJPEG in AVI") << 1000.0 << "-c:v mjpeg a.avi";
    }

    void containersKeepTheRateAndTheGaps()
    {
        QFETCH(const double, rate);
        QFETCH(const QString, arguments);
        const TempDir tempDir;
        QVERIFY(encode(tempDir, randomStack({32, 32}, SampleType::UInt8, 60), "gray",
                       "-vf select='not(between(n,3,4)+eq(n,31))' -vsync passthrough " + arguments,
                       QString::number(rate, 'g', 9)));
        const std::vector periods = periodsWithout(60, {3, 4, 31});
        io::Inputs video(std::vector{tempDir.path(arguments.section(' ', -1))});
        QCOMPARE(video.frameCount(), std::ssize(periods));
        VERIFY_NEAR(video.frameRate().value() / rate, 1, 1e-3);
        const analysis::Measurer given({.frameRate = 5000}, {});
        for (int i = 0; i < video.frameCount(); ++i) {
            const Frame frame = video.read(i, allocateOnHeap);
            VERIFY_NEAR(frame.time * rate, periods[i], 0.03);
            QCOMPARE(given.measureWithoutTracking({.frame = frame}).frame.time, periods[i] / 5000.0);
        }
    }

    void matroskaMayHoldSeveralFramesAMillisecond()
    {
        const TempDir tempDir;
        QVERIFY(encode(tempDir, randomStack({32, 32}, SampleType::UInt8, 400), "gray", "-c:v ffv1 a.mkv", "4000"));
        io::Inputs video(std::vector{tempDir.path("a.mkv")});
        QCOMPARE(video.frameCount(), 400);
        VERIFY_NEAR(video.read(37, allocateOnHeap).time * 4000, 37, 0.01);
    }

    void uncodedMpeg4FrameCountsAsDropped()
    {
        const TempDir tempDir;
        QVERIFY(encode(tempDir, randomStack({32, 32}, SampleType::UInt8, 6), "gray", "-c:v mpeg4 -f m4v a.m4v", "25"));
        // The fourth frame becomes the header of a P-frame at tick 3, with vop_coded = 0.
        const QByteArray startCode = QByteArray::fromHex("000001b6");
        QByteArray stream = tempDir.read("a.m4v");
        qsizetype start = 0;
        for (int i = 0; i < 4; ++i)
            start = stream.indexOf(startCode, start) + startCode.size();
        tempDir.write("a.m4v",
                      stream.replace(start, stream.indexOf(startCode, start) - start, QByteArray::fromHex("51cf")));
        QVERIFY(ffmpeg(tempDir, "-r 25 -i a.m4v -c copy a.avi"));
        io::Inputs video(std::vector{tempDir.path("a.avi")});
        QCOMPARE(video.frameCount(), 5);
        QCOMPARE(video.read(3, allocateOnHeap).time, 4.0 / 25);
    }

    void missingFrameRateIsFitted()
    {
        for (const double rate : {23.976, 59.94, 400.0, 700.0, 3000.0}) {
            const std::vector periods = rate < 500 ? periodsWithout(900, {7, 500, 501}) : periodsWithout(900, {});
            io::TimeStamps stamps{.resolution = 1.0 / 16000};
            for (const int period : periods)
                stamps.seconds.push_back(std::round(1000 * period / rate + 0.3) / 1000);
            const io::FrameTimes times(stamps);
            for (int i = 0; i < times.count(); ++i)
                VERIFY_NEAR(times.frameOf({}, i).time * rate, periods[i], 0.03);
        }
    }

    void gapsAreExactWhenEachFrameTakesOneTick()
    {
        const std::vector periods = periodsWithout(600'000, {3, 4, 31, 25'000, 550'000});
        io::TimeStamps stamps{.resolution = 0.001, .statedRate = 1000};
        for (const int period : periods)
            stamps.seconds.push_back(period / 1000.0);
        const io::FrameTimes times(stamps);
        for (int i = 0; i < times.count(); ++i)
            QCOMPARE(times.frameOf({}, i).origin.droppedBefore, periods[i] - i);
    }

    void variableRateKeepsItsOwnTimes()
    {
        const std::vector seconds{0.0, 0.033, 0.05, 0.111, 0.139, 0.2, 0.245, 0.27};
        const io::FrameTimes times({seconds, 0.001, 30});
        for (int i = 0; i < times.count(); ++i) {
            QCOMPARE(times.frameOf({}, i).time, seconds[i]);
            QCOMPARE(times.frameOf({}, i).origin.droppedBefore, 0);
        }
    }

    void gapIsDistinguishedFromJitter()
    {
        const io::FrameTimes times({{0, 0.036, 0.064, 0.103, 0.199, 0.236, 0.265}, 1e-6});
        QCOMPARE(times.frameOf({}, 3).origin.droppedBefore, 0);
        QCOMPARE(times.frameOf({}, 6).origin.droppedBefore, 2);
        QCOMPARE(times.frameOf({}, 6).time, 0.265);
    }

    void tracksContinueAcrossDroppedFrames()
    {
        // Across the gap, each circle moves to where its neighbour would be predicted if the gap were ignored.
        constexpr float speed = 15;
        analysis::Measurer measurer({.frameRate = 100}, {analysis::TrackingOptions{}});
        const std::vector periods = periodsWithout(14, {7, 8, 9});
        for (int i = 0; i < std::ssize(periods); ++i) {
            std::vector<Circle> circles(4);
            for (int n = 0; n < 4; ++n)
                circles[n] = {100 + speed * static_cast<float>(3 * n + periods[i]), 100, 6};
            const Frame frame{.image = Image::withoutPixels({{1000, 200}}),
                              .index = i,
                              .origin = {.position = i, .droppedBefore = periods[i] - i}};
            const Detections measured =
                measurer.measure({.frame = frame, .detections = foundBy("circles", circles)}).detections;
            QCOMPARE(columnIn<int>(measured, "track").at(1), 2);
            if (i > 0) {
                QCOMPARE(columnIn<float>(measured, "move-x").at(1), speed);
                QCOMPARE(columnIn<float>(measured, "move-seconds").at(1), 0.01F);
            }
        }
    }
};

OCELLUS_SUITE(frame_times, FrameTimesTest);

} // namespace
} // namespace ocellus::test

#include "frame_times_test.moc"
