#include "engine/batch/live_batch.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/io/camera/camera_recorder.h"
#include "engine/io/camera/genicam_pixels.h"
#include "tests/support/csv_table.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <future>
#include <numeric>
#include <random>

namespace ocellus::test {
namespace {

using namespace std::chrono_literals;

/// Takes 50 frames a second of a droplet that moves 100 pixels a second. It delivers the frames with the given numbers
/// without waiting, and is then unplugged.
class ScriptedCamera : public io::Camera {
public:
    explicit ScriptedCamera(std::vector<int> numbers) : numbers_(std::move(numbers)) {}

    void configure(const io::CameraSettings& /*settings*/) override {}
    io::CameraState state() override { return {"Scripted", {.rate = 50}, {{160, 64}, SampleType::UInt8}}; }
    void start() override {}

    std::optional<io::RawFrame> next() override
    {
        if (next_ == numbers_.size()) {
            unplugged.set_value();
            throw Error(ErrorKind::File, "it was unplugged");
        }
        const int number = numbers_[next_];
        const std::vector<Circle> droplet{{30 + 2.0F * static_cast<float>(number), 32, 14}};
        const int lost = next_++ == 0 ? 0 : number - numbers_[next_ - 2] - 1;
        return io::RawFrame{samples::drawDroplets({160, 64}, droplet, number + 1).as(SampleType::UInt8),
                            io::SensorColours::Grey, 7s + number * 20ms, lost};
    }

    std::promise<void> unplugged;

private:
    std::vector<int> numbers_;
    std::size_t next_ = 0;
};

Image sensorNoise(Shape shape, SampleType type, unsigned seed)
{
    Image image(shape, type);
    std::ranges::generate(image.bytes(), [random = std::mt19937(seed)]() mutable { return std::byte(random()); });
    return image;
}

void recordFrames(const std::string& path, const std::vector<io::CameraFrame>& frames)
{
    io::CameraRecorder recorder(path, [](const Error& /*error*/) {});
    for (const io::CameraFrame& frame : frames)
        recorder.queue()->push(frame);
    if (const std::optional<Error> failure = recorder.finish())
        throw Error(*failure);
}

QList<int> unpackedSamples(const char* format, const std::vector<std::uint8_t>& bytes, Size size, int padding = 0)
{
    const io::RawFrame frame = io::GenicamFormat::named(format).value().unpack(bytes, size, padding, allocateOnHeap);
    return frame.samples.visit([](auto samples) { return QList<int>(samples.begin(), samples.end()); });
}

class CameraTest : public QObject {
    Q_OBJECT

    static batch::Batch batchOn(const batch::LiveBatch& live, const QString& steps, const batch::Outputs& outputs)
    {
        return {live.inputs(), {0, FrameSource::unknownCount}, pipelineOf(steps), outputs};
    }

private Q_SLOTS:
    void packedFormatsGiveTheirCounts()
    {
        QCOMPARE(unpackedSamples("Mono12", {0xBC, 0x0A, 0x23, 0x01}, {2, 1}), (QList{0xABC, 0x123}));
        QCOMPARE(unpackedSamples("Mono12p", {0xBC, 0x3A, 0x12}, {2, 1}), (QList{0xABC, 0x123}));
        QCOMPARE(unpackedSamples("BayerRG12Packed", {0xAB, 0x3C, 0x12}, {2, 1}), (QList{0xABC, 0x123}));
        QCOMPARE(unpackedSamples("Mono10Packed", {0xFF, 0x12, 0x40}, {2, 1}), (QList{0x3FE, 0x101}));
        // The second row starts within a byte.
        QCOMPARE(unpackedSamples("Mono10p", {0x01, 0x08, 0x30, 0xC0, 0xFF}, {2, 2}), (QList{1, 2, 3, 0x3FF}));
        QCOMPARE(unpackedSamples("Mono8", {1, 2, 9, 3, 4, 9}, {2, 2}, 1), (QList{1, 2, 3, 4}));
        QCOMPARE(unpackedSamples("BGR8Packed", {1, 2, 3}, {1, 1}), (QList{3, 2, 1}));
        VERIFY_CONTAINS(errorOf([] { unpackedSamples("Mono12p", {1, 2}, {2, 1}); }), "too few");
        for (const char* name : {"YUV422_8", "Mono8s", "Mono32", "RGB8_Planar", "Mono14Packed"})
            QVERIFY2(!io::GenicamFormat::named(name), name);
    }

    void bayerPatternsGiveTheirColours()
    {
        const std::map<char, std::uint8_t> level{{'R', 200}, {'G', 100}, {'B', 30}};
        for (const std::string pattern : {"RGGB", "GRBG", "GBRG", "BGGR"}) {
            std::vector<std::uint8_t> mosaic(36);
            for (std::size_t i = 0; i < mosaic.size(); ++i)
                mosaic[i] = level.at(pattern[i / 6 % 2 * 2 + i % 2]);
            const io::GenicamFormat format = io::GenicamFormat::named("Bayer" + pattern.substr(0, 2) + "8").value();
            const Image image = format.unpack(mosaic, {6, 6}, 0, allocateOnHeap).toImage(allocateOnHeap);
            QCOMPARE((QList{image.at(2, 3, 0), image.at(2, 3, 1), image.at(2, 3, 2)}), (QList<float>{200, 100, 30}));
        }
    }

    void frameIdsWrapWithoutLoss()
    {
        QCOMPARE(io::framesBetween(65535, 1), 0);
        QCOMPARE(io::framesBetween(65533, 3), 4);
        QCOMPARE(io::framesBetween(65535, 65538), 2);
        QVERIFY(!io::framesBetween(900, 1) && !io::framesBetween(7, 7) && !io::framesBetween(100'000, 1));
    }

    void lossIsInferredFromStamps()
    {
        io::FrameClock clock;
        clock.restart(25);
        io::CameraFrame frame;
        for (const int period : {0, 1, 2, 3, 4, 7, 8})
            frame = clock.place({.stamp = period * 40ms}, Clock::time_point(period * 40ms));
        QVERIFY(frame.number == 8 && frame.lost == 2 && frame.time == 320ms);

        // The camera's clock is reset.
        frame = clock.place({.stamp = 1ms}, Clock::time_point(360ms));
        QVERIFY(frame.number == 9 && frame.time == 360ms);
    }

    void cameraBelowItsStatedRateLosesNothing()
    {
        io::FrameClock clock;
        clock.restart(30);
        io::CameraFrame frame;
        for (int i = 0; i < 12; ++i)
            frame = clock.place({.stamp = i * 100ms}, Clock::time_point(i * 100ms));
        QCOMPARE(frame.lost, 0);
        QCOMPARE(frame.rate, 10.0);
    }

    void settingsAreParsedOrRefused()
    {
        QCOMPARE(io::parseExposure("250 µs").count(), 250e-6);
        QCOMPARE(io::parseExposure("1,5ms").count(), 1.5e-3);
        for (const char* text : {"10", "0ms", "-1s", "1,000us", "ms"})
            VERIFY_CONTAINS(errorOf([text] { io::parseExposure(text); }), "is not a time with its unit");
        QCOMPARE(io::formatSensorRegion(io::parseSensorRegion("8, 16, 64,32")), "8,16,64,32");
        for (const char* text : {"0,0,0,4", "0,0,4", "-1,0,4,4", "0,0,4.5,4", "0,0,4,4,x"})
            VERIFY_CONTAINS(errorOf([text] { io::parseSensorRegion(text); }), "is not X,Y,W,H");
    }

    void speedsStayRightAcrossLostFrames()
    {
        const TempDir dir;
        batch::LiveBatch live("camera:s", std::make_unique<ScriptedCamera>(std::vector{0, 1, 2, 3, 6, 7, 8, 10, 11}),
                              {.recording = dir.path("all.nut"), .dropLogPath = dir.path("dropped.csv")});
        batch::Batch batch =
            batchOn(live, "circles min-radius=10 max-radius=20 | track", {.results = dir.path("{name}.csv")});
        batch.measurementSettings.frameRate = 1000;
        const batch::LiveSummary summary = live.run(executor(), batch, {}, {}).value();
        VERIFY_CONTAINS(summary.failure.value().what(), "\"camera:s\" stopped: it was unplugged");
        QVERIFY(summary.counts.taken == 9 && summary.counts.lost == 3 && summary.counts.skipped == 0);

        const CsvTable rows(dir.read("s.csv"));
        const QList<double> times{0, 0.02, 0.04, 0.06, 0.12, 0.14, 0.16, 0.2, 0.22};
        QCOMPARE(rows.numbers("time"), times);
        QCOMPARE(rows.numbers("track"), QList<double>(9, 1));
        for (int row = 1; row < rows.size(); ++row)
            VERIFY_NEAR(rows.number(row, "speed_px_per_s"), 100, 10);
        QCOMPARE(dir.read("dropped.csv"),
                 "before_frame,time,dropped,by_camera,by_pipeline\n4,0.12,2,2,0\n7,0.2,1,1,0\n");

        io::Inputs recording(std::array{dir.path("all.nut")});
        QCOMPARE(recording.frameCount(), 9);
        for (int i = 0; i < 9; ++i)
            VERIFY_NEAR(recording.read(i, allocateOnHeap).time, times[i], 1e-9);
        QCOMPARE(recording.read(8, allocateOnHeap).origin.droppedBefore, 3);
    }

    void slowPipelineCountsItsDropsAndSparesTheRecording()
    {
        const TempDir dir;
        std::vector<int> numbers(40);
        std::iota(numbers.begin(), numbers.end(), 0);
        auto camera = std::make_unique<ScriptedCamera>(numbers);
        const std::shared_future<void> unplugged = camera->unplugged.get_future();
        batch::LiveBatch live("camera:s", std::move(camera), {.buffer = 0.1s, .recording = dir.path("all.nut")});
        FrameResult last;
        QStringList warnings;
        const batch::BatchObserver observer{.onFrame =
                                                [&](const FrameResult& result) {
                                                    unplugged.wait();
                                                    last = result;
                                                },
                                            .onWarning = [&](const std::string& text) { warnings << text.c_str(); }};
        const batch::LiveSummary summary = live.run(executor(), batchOn(live, "gaussian", {}), observer, {}).value();
        QCOMPARE_GE(summary.counts.skipped, 30);
        QCOMPARE(summary.counts.taken + summary.counts.skipped, 40);
        QCOMPARE(last.frame.index + last.frame.origin.droppedBefore, 39);
        QCOMPARE(last.frame.time, 0.78);
        VERIFY_CONTAINS(warnings.join('\n'), "dropped because the pipeline was too slow");
        QCOMPARE(io::Inputs(std::array{dir.path("all.nut")}).frameCount(), 40);
    }

    void failingStageEndsARunThatReadsLittleAhead()
    {
        batch::LiveBatch live("camera:s", std::make_unique<ScriptedCamera>(std::vector{0, 1, 2, 3, 4, 5}),
                              {.buffer = 0.5s});
        batch::Batch batch = batchOn(live, "circles min-radius=10 max-radius=20", {});
        batch.measurementSettings.filters = {analysis::ColumnFilter::parse("nothing=1:2")};
        VERIFY_CONTAINS(errorOf([&] { live.run(executor(), batch, {}, {}); }), "nothing");
    }

    void recordingIsLossless()
    {
        const TempDir dir;
        for (const SampleType type : {SampleType::UInt8, SampleType::UInt16}) {
            for (const int channels : {1, 3}) {
                const io::SensorColours colours = channels == 1 ? io::SensorColours::Grey : io::SensorColours::Rgb;
                const Image image = sensorNoise({33, 7, channels}, type, channels);
                const std::string path = dir.path(QString("%1 %2.nut").arg(channels).arg(bytesPerSample(type)));
                recordFrames(path, {{.raw = {image, colours}, .rate = 25}});
                const Image read = io::Inputs(std::array{path}).read(0, allocateOnHeap).image;
                QVERIFY2(read.format() == image.format() && std::ranges::equal(read.bytes(), image.bytes()),
                         path.c_str());
            }
        }
    }

    void recordedMosaicIsInterpolatedAsItWasLive()
    {
        const TempDir dir;
        for (const SampleType type : {SampleType::UInt8, SampleType::UInt16}) {
            for (const io::SensorColours colours : {io::SensorColours::BayerRggb, io::SensorColours::BayerGrbg,
                                                    io::SensorColours::BayerGbrg, io::SensorColours::BayerBggr}) {
                const io::RawFrame frame{sensorNoise({34, 12}, type, 1), colours};
                const QString name = QString("%1 %2.nut").arg(static_cast<int>(colours)).arg(bytesPerSample(type));
                recordFrames(dir.path(name), {{.raw = frame, .rate = 25}});
                const Image read = dir.readImage(name);
                const Image live = frame.toImage(allocateOnHeap);
                QVERIFY2(read.format() == live.format() && std::ranges::equal(read.bytes(), live.bytes()),
                         qPrintable(name));
            }
        }
    }

    void recordingCutAnywhereKeepsItsWholeFrames()
    {
        const TempDir dir;
        std::vector<io::CameraFrame> frames;
        std::vector<qsizetype> ends;
        for (int i = 0; i < 4; ++i) {
            frames.push_back({{sensorNoise({64, 80}, SampleType::UInt8, i)}, i, 0, i * 40ms, 25});
            recordFrames(dir.path(QString("%1.nut").arg(i)), frames);
            ends.push_back(dir.read(QString("%1.nut").arg(i)).size());
        }
        const QByteArray whole = dir.read("3.nut");
        for (qsizetype size = ends[2]; size < ends[3]; size += size < ends[2] + 48 ? 1 : 1000) {
            io::Inputs cut(std::array{dir.write("cut.nut", whole.first(size))});
            QCOMPARE(cut.frameCount(), 3);
            const Image last = cut.read(2, allocateOnHeap).image;
            QVERIFY(std::ranges::equal(last.bytes(), std::as_const(frames[2].raw.samples).bytes()));
        }
    }

    void recordingNeverReplacesAFile()
    {
        const TempDir dir;
        VERIFY_CONTAINS(errorOf([&] { recordFrames(dir.write("a.nut", QByteArray("kept")), {}); }), "exists already");
        QCOMPARE(dir.read("a.nut"), "kept");
        recordFrames(dir.path("empty.nut"), {});
        QCOMPARE(dir.names(), QStringList{"a.nut"});
    }
};

OCELLUS_SUITE(camera, CameraTest);

} // namespace
} // namespace ocellus::test

#include "camera_test.moc"
