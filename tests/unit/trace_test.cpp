#include "engine/io/trace/profile.h"
#include "engine/io/trace/trace_file.h"
#include "engine/opencl/event.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ocellus::test {
namespace {

using namespace std::chrono_literals;

Span spanOf(Lane lane, int start, int length, int frame, int thread = 0)
{
    const Clock::time_point time(1s + 1ms * start);
    return {lane, nameOf(lane), time, time + 1ms * length, frame, -1, thread};
}

/// A hundred frames, one every `period` ms. `spansOf` makes each frame's spans from its start time.
std::vector<io::SharedSpanBatch> streamOf(int period,
                                          const std::function<std::vector<Span>(int start, int frame)>& spansOf)
{
    std::vector<io::SharedSpanBatch> batches(100);
    for (int frame = 0; frame < std::ssize(batches); ++frame)
        batches[frame] = std::make_shared<io::SpanBatch>("card", 1, spansOf(period * frame, frame));
    return batches;
}

std::pair<int, int> countTracksAndOverlaps(const QByteArray& trace)
{
    std::map<int, double> endOfTrack;
    int overlaps = 0;
    for (const auto& value : QJsonDocument::fromJson(trace)["traceEvents"].toArray()) {
        const QJsonObject event = value.toObject();
        if (event["ph"] != "X")
            continue;
        const double start = event["ts"].toDouble();
        overlaps += start < std::exchange(endOfTrack[event["tid"].toInt()], start + event["dur"].toDouble());
    }
    return {static_cast<int>(endOfTrack.size()), overlaps};
}

class TraceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void decodingIsBottleneckOnlyIfAllDecodersAreBusy()
    {
        const auto withDecoding = [](int length) {
            return io::profileOf(streamOf(10,
                                          [=](int start, int frame) {
                                              return std::vector{
                                                  spanOf(Lane::Decode, start, length, frame, frame % 4),
                                                  spanOf(Lane::Compute, start + length, length == 40 ? 7 : 10, frame)};
                                          }))
                .diagnosis.value();
        };
        QCOMPARE(withDecoding(40).bottleneck, Lane::Decode);
        QCOMPARE(qRound(100 * withDecoding(40).computeFraction), 68);
        QCOMPARE(withDecoding(25).bottleneck, Lane::Compute);
    }

    void overlapIsMeasuredAndItsAbsenceExplained()
    {
        const auto diagnose = [](int period, Clock::duration waited, bool estimated = false) {
            return io::profileOf(streamOf(period,
                                          [=](int start, int frame) {
                                              Span upload = spanOf(Lane::Upload, start, 4, frame);
                                              upload.sinceQueued = waited;
                                              upload.estimated = estimated;
                                              return std::vector{upload, spanOf(Lane::Compute, start + 4, 6, frame)};
                                          }))
                .diagnosis.value();
        };
        QCOMPARE(diagnose(8, 0ms).overlap, io::Diagnosis::Overlap::Some);
        QCOMPARE_LT(std::abs(diagnose(8, 0ms).overlapFraction - 0.5), 0.01);
        QCOMPARE(diagnose(10, 6ms).overlap, io::Diagnosis::Overlap::Never);
        QCOMPARE(diagnose(10, 0ms).overlap, io::Diagnosis::Overlap::NoOpportunity);
        QCOMPARE(diagnose(8, 0ms, true).overlap, io::Diagnosis::Overlap::Unknown);
        QVERIFY(diagnose(40, 0ms).isMostlyIdle && !diagnose(10, 0ms).isMostlyIdle);
    }

    void compileTimeIsSeparateFromKernelStats()
    {
        std::vector<io::SharedSpanBatch> batches = streamOf(
            200, [](int start, int frame) { return std::vector{spanOf(Lane::Compute, start, frame + 1, frame)}; });
        Span compiling = spanOf(Lane::Compile, -900, 800, 0);
        compiling.name = "compute";
        batches.push_back(std::make_shared<io::SpanBatch>("card", 0, std::vector{compiling}));
        const io::KernelStats stats = io::profileOf(batches).kernels.at(0);
        QCOMPARE((std::array{1.0 * stats.count, stats.median, stats.p95, stats.total, stats.compiling}),
                 (std::array{100.0, 50.0, 95.0, 5050.0, 800.0}));
        QCOMPARE(io::profileOf(batches, io::TimeRange::of(spanOf(Lane::Compute, 0, 1000, 0))).kernels.at(0).count, 6);
    }

    void spanWaitsForTheLastOfAnEarlierLane()
    {
        const std::array spans{spanOf(Lane::Decode, 0, 5, 0), spanOf(Lane::Compute, 6, 1, 0),
                               spanOf(Lane::Compute, 7, 2, 0), spanOf(Lane::Download, 9, 1, 0)};
        const std::array frame{spans.data(), &spans[1], &spans[2], &spans[3]};
        QCOMPARE(io::predecessorOf(spans[3], frame), &spans[2]);
        QCOMPARE(io::predecessorOf(spans[1], frame), spans.data());
        QCOMPARE(io::predecessorOf(spans[0], frame), nullptr);
    }

    void deviceClockDriftDoesNotAccumulate()
    {
        // 200 parts in a million, which after an hour is 0.72 s.
        const Clock::time_point zero = Clock::now();
        for (const Clock::duration age : {Clock::duration(1s), Clock::duration(1h)}) {
            const auto onDevice = [&](Clock::duration later) {
                return (age + later).count() + (age + later).count() / 5000;
            };
            const opencl::TimedCommand command{{.start = zero + age},
                                               {onDevice(0us), onDevice(300us), onDevice(900us), onDevice(100us)}};
            const Span span = opencl::onHostClock(std::array{command}, zero + age + 1ms).front();
            QVERIFY(abs(span.start - (zero + age + 300us)) < 1us && abs(span.sinceSubmitted - 200us) < 1us);
        }
    }

    void traceRoundTrips()
    {
        Span kernel = spanOf(Lane::Compute, 3, 2, 7);
        kernel = {kernel.lane, "a \"name\"", kernel.start, kernel.end, 7,       2,          0,
                  64,          false,        5us,          2us,        1 << 20, {64, 8, 1}, {16, 2, 1}};
        const std::vector<io::SharedSpanBatch> written{
            std::make_shared<io::SpanBatch>("one", 4, std::vector{spanOf(Lane::Decode, 0, 3, 7, 5), kernel}),
            std::make_shared<io::SpanBatch>("two", 0, std::vector{spanOf(Lane::Compile, 9, 50, 0)})};
        const TempDir tempDir;
        io::saveTrace(written, tempDir.path("a.json"));
        const std::vector<io::SharedSpanBatch> read = io::loadTrace(tempDir.path("a.json"));
        QVERIFY(io::isTraceFile(tempDir.path("a.json")) && read.size() == 2 && read[1]->device == "two" &&
                read[0]->spans.at(1).heldBytes == 1 << 20);
        io::saveTrace(read, tempDir.path("b.json"));
        QCOMPARE(tempDir.read("b.json"), tempDir.read("a.json"));

        VERIFY_CONTAINS(errorOf([&] { io::loadTrace(tempDir.write("cut.json", tempDir.read("a.json").left(300))); }),
                        "cut.json\": this is not a trace");
        VERIFY_CONTAINS(errorOf([&] { io::loadTrace(tempDir.write("none.json", R"({"traceEvents": []})")); }),
                        "no spans");
    }

    void estimatedSpansOfAQueueFollowEachOther()
    {
        // Each frame's kernels are enqueued while the frame before still runs, and all are seen to end together.
        const std::vector<io::SharedSpanBatch> batches = streamOf(10, [](int start, int frame) {
            std::vector spans{spanOf(Lane::Compute, start, 25, frame), spanOf(Lane::Compute, start + 1, 24, frame)};
            spans[0].estimated = spans[1].estimated = true;
            return spans;
        });
        const TempDir tempDir;
        io::saveTrace(batches, tempDir.path("a.json"));
        QCOMPARE(countTracksAndOverlaps(tempDir.read("a.json")), std::pair(1, 0));
        const std::vector<io::SharedSpanBatch> read = io::loadTrace(tempDir.path("a.json"));
        QCOMPARE(read.size(), batches.size());
        const std::vector<Span>& last = read.back()->spans;
        QVERIFY(last.at(1).estimated && last[1].end == Clock::time_point(1015ms));
        QVERIFY(abs(last[0].duration() - 5ms) < 1us);
    }

    void measuredSpansThatOverlapKeepTheirTimesOnFurtherRows()
    {
        const std::vector<io::SharedSpanBatch> batches =
            streamOf(10, [](int start, int frame) { return std::vector{spanOf(Lane::Encode, start, 25, frame, 2)}; });
        const TempDir tempDir;
        io::saveTrace(batches, tempDir.path("a.json"));
        QCOMPARE(countTracksAndOverlaps(tempDir.read("a.json")), std::pair(3, 0));
        for (const io::SharedSpanBatch& batch : io::loadTrace(tempDir.path("a.json"))) {
            const Span& span = batch->spans.front();
            QVERIFY(span.start == Clock::time_point(10ms * span.frame) && span.duration() == 25ms && span.thread == 2);
        }
    }

    void firstReleasesTraceStillOpens()
    {
        const std::vector<io::SharedSpanBatch> read = io::loadTrace(OCELLUS_SOURCE_DIR "/tests/formats/trace-1.json");
        QCOMPARE(read.size(), 1U);
        QCOMPARE(io::profileOf(read).kernels.at(0).median, 0.25);
    }
};

OCELLUS_SUITE(trace, TraceTest);

} // namespace
} // namespace ocellus::test

#include "trace_test.moc"
