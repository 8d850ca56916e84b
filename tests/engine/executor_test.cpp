#include "engine/diagnostics/samples/scenes.h"
#include "engine/opencl/tuning.h"
#include "engine/runtime/memory_frame_source.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"

#include <future>
#include <set>

namespace ocellus::test {
namespace {

/// Frame n is filled with the value n.
class CountingSource : public FrameSource {
public:
    explicit CountingSource(
        int count, std::function<void(int)> onRead = [](int) {}, Shape shape = {40, 30})
        : count_(count), onRead_(std::move(onRead)), shape_(shape)
    {
    }

    int frameCount() const override { return count_; }

    Frame read(int index, const Allocator& allocate) override
    {
        onRead_(index);
        return {.image =
                    generateImage(shape_, SampleType::UInt16, [=](int, int, int) { return index; }).clone(allocate),
                .index = index};
    }

private:
    int count_;
    std::function<void(int)> onRead_;
    Shape shape_;
};

runtime::Job jobOver(std::shared_ptr<FrameSource> source, Pipeline pipeline = {stepOf("convolve weights=2")})
{
    const int count = source->frameCount();
    return {.source = std::move(source), .frames = {0, count}, .pipeline = std::move(pipeline), .wantsPixels = true};
}

std::future<runtime::JobEnd> endOf(runtime::Job& job)
{
    const auto promise = std::make_shared<std::promise<runtime::JobEnd>>();
    job.onEnd = [promise](const runtime::JobEnd& end) { promise->set_value(end); };
    return promise->get_future();
}

/// A job of a minute on any device, in steps that are each shorter than a time slice.
runtime::Job endlessJob(std::promise<void>& started)
{
    constexpr int side = 255;
    const Step step = stepOf(QString("convolve preset=disc size=%1 method=direct").arg(side));
    runOnDevice({step, step}, randomImage({2, 2}, SampleType::UInt16)); // So that it does not wait for the compiler.
    const auto width = static_cast<int>(std::sqrt(opencl::Tuning(executor().device()).workPerSlice() / 4) / side);
    const auto source = std::make_shared<CountingSource>(
        1, [&started](int) { started.set_value(); }, Shape{width, width});
    return jobOver(source, Pipeline(5000, step));
}

class ExecutorTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void framesArriveInOrderDespiteParallelDecoding()
    {
        runtime::Job job =
            jobOver(std::make_shared<CountingSource>(60, [](int index) { QTest::qSleep(index % 4 == 0 ? 6 : 1); }));
        job.frames = {5, 55};
        std::vector<float> values;
        job.onFrame = [&](const FrameResult& result) { values.push_back(result.image.at(39, 29) / 2); };
        QVERIFY(executor().run(job));
        QCOMPARE(values.size(), 50U);
        for (std::size_t i = 0; i < values.size(); ++i)
            QCOMPARE(values[i], static_cast<float>(i + 5));
    }

    void slowConsumerThrottlesDecoders()
    {
        std::atomic<int> read = 0;
        int furthestAhead = 0;
        runtime::Job job = jobOver(std::make_shared<CountingSource>(100, [&](int) { ++read; }));
        job.onFrame = [&](const FrameResult& result) {
            QTest::qSleep(1);
            furthestAhead = std::max(furthestAhead, read - result.frame.index);
        };
        QVERIFY(executor().run(job));
        QCOMPARE_LE(furthestAhead, 25);
    }

    void streamReusesItsBuffers()
    {
        std::set<const std::byte*> slotsSeen;
        runtime::Job job = jobOver(std::make_shared<CountingSource>(300));
        job.onFrame = [&](const FrameResult& result) { slotsSeen.insert(result.frame.image.bytes().data()); };
        QVERIFY(executor().run(job));
        QCOMPARE_LE(slotsSeen.size(), 50U);
    }

    void spansAreOrderedOnHostClock()
    {
        std::vector<Span> spans;
        runtime::Job job = jobOver(std::make_shared<CountingSource>(1));
        job.onSpans = [&](std::span<const Span> batch) { spans.assign(batch.begin(), batch.end()); };
        Clock::time_point earliest = Clock::now();
        QVERIFY(executor().run(job));
        QCOMPARE(spans.size(), 5U);
        for (std::size_t i = 0; i < spans.size(); ++i) {
            QVERIFY(spans[i].lane == static_cast<Lane>(i) && !spans[i].estimated);
            QVERIFY(spans[i].start >= earliest && spans[i].end <= Clock::now());
            earliest = spans[i].start;
        }
    }

    void onlyTheStepsFromTheChangedOneRerun()
    {
        const Image image = samples::drawDroplets({90, 70}, std::vector<Circle>{{40, 35, 20}}, 1);
        runtime::Job job = jobOver(std::make_shared<runtime::MemoryFrameSource>(std::vector{image}),
                                   {stepOf("gaussian sigma=1"), stepOf("circles"), stepOf("gaussian sigma=2")});
        job.reuse = runtime::Reuse::Steps;
        std::set<int> steps;
        FrameResult last;
        job.onFrame = [&](const FrameResult& result) { last = result; };
        job.onSpans = [&](std::span<const Span> spans) {
            steps.clear();
            for (const Span& span : spans) {
                if (span.lane <= Lane::Compute)
                    steps.insert(span.step);
            }
        };
        QVERIFY(executor().run(job));
        QVERIFY((steps == std::set{-1, 0, 1, 2}));
        job.pipeline[2] = stepOf("gaussian sigma=3");
        QVERIFY(executor().run(job));
        QVERIFY(steps == std::set{2});

        const FrameResult fresh = runOnDevice(job.pipeline, image);
        QCOMPARE(relativeError(last.image, fresh.image), 0);
        QVERIFY(last.detections == fresh.detections && shapesIn<Circle>(last.detections).size() == 1);
        job.pipeline.pop_back();
        QVERIFY(executor().run(job));
        QVERIFY(steps.empty());
        QCOMPARE(relativeError(last.image, runOnDevice(job.pipeline, image).image), 0);
    }

    void latestPreviewWins()
    {
        std::promise<void> release;
        const std::shared_future<void> released = release.get_future();
        const auto source = std::make_shared<CountingSource>(10, [released](int) { released.wait(); });
        std::vector<int> shown;
        std::vector<std::future<runtime::JobEnd>> ends;
        for (int frame = 0; frame < 10; ++frame) {
            runtime::Job job = jobOver(source);
            job.frames = {frame, frame + 1};
            job.onFrame = [&](const FrameResult& result) { shown.push_back(result.frame.index); };
            ends.push_back(endOf(job));
            executor().preview(job);
        }
        release.set_value();
        QCOMPARE_GE(std::ranges::count_if(ends, [](std::future<runtime::JobEnd>& end) { return end.get().cancelled; }),
                    8);
        QCOMPARE(shown.back(), 9);
    }

    void newPreviewCancelsSlowPreview()
    {
        std::promise<void> started;
        runtime::Job slow = endlessJob(started);
        std::vector<Span> slowSpans;
        slow.onSpans = [&](std::span<const Span> spans) { slowSpans.assign(spans.begin(), spans.end()); };
        std::future<runtime::JobEnd> slowEnd = endOf(slow);
        executor().preview(slow);
        started.get_future().wait();
        runtime::Job quick = jobOver(std::make_shared<CountingSource>(1));
        std::future<runtime::JobEnd> quickEnd = endOf(quick);
        executor().preview(quick);
        QVERIFY(slowEnd.get().cancelled);
        QVERIFY(!quickEnd.get().cancelled);
        QCOMPARE(std::ranges::count(slowSpans, Lane::Decode, &Span::lane), 1);
    }

    void longJobYieldsToPreviewsAndCanBeCancelled()
    {
        std::promise<void> started;
        const std::stop_source stop;
        runtime::Job slow = endlessJob(started);
        slow.stop = stop.get_token();
        std::future<runtime::JobEnd> slowEnd = endOf(slow);
        executor().enqueue(slow);
        started.get_future().wait();
        runtime::Job quick = jobOver(std::make_shared<CountingSource>(3));
        std::future<runtime::JobEnd> quickEnd = endOf(quick);
        executor().preview(quick);
        QVERIFY(!quickEnd.get().cancelled);
        stop.request_stop();
        QVERIFY(slowEnd.get().cancelled);
    }

    void closingEndsEveryJob()
    {
        std::vector<std::future<runtime::JobEnd>> ends;
        {
            runtime::Executor own(executor().device());
            for (int i = 0; i < 3; ++i) {
                runtime::Job job = jobOver(std::make_shared<CountingSource>(1'000'000));
                ends.push_back(endOf(job));
                own.enqueue(job);
            }
        }
        QVERIFY(std::ranges::all_of(ends, [](std::future<runtime::JobEnd>& end) { return end.get().cancelled; }));
    }

    void errorWaitsForTheFramesBeforeIt()
    {
        const auto lateThenBad = [](int index) {
            QTest::qSleep(index == 6 ? 30 : 0);
            if (index >= 7)
                throw Error(ErrorKind::File, "frame {}", index);
        };
        int delivered = 0;
        runtime::Job job = jobOver(std::make_shared<CountingSource>(20, lateThenBad));
        job.onFrame = [&](const FrameResult&) { ++delivered; };
        QCOMPARE(errorOf([&] { executor().run(job); }), "1: frame 7");
        QCOMPARE(delivered, 7);
    }

    void failureEndsOnlyItsOwnJob()
    {
        const auto failAt = [](int index) {
            if (index == 7)
                throw Error(ErrorKind::File, "seven");
        };
        QCOMPARE(errorOf([&] { executor().run(jobOver(std::make_shared<CountingSource>(20, failAt))); }), "1: seven");

        int delivered = 0;
        runtime::Job job = jobOver(std::make_shared<CountingSource>(20));
        job.onFrame = [&](const FrameResult&) { failAt(delivered++); };
        QCOMPARE(errorOf([&] { executor().run(job); }), "1: seven");
        QCOMPARE(delivered, 8);

        job = jobOver(std::make_shared<CountingSource>(1),
                      {stepOf("gaussian"), stepOf("convolve preset=laplacian normalise=true")});
        std::future<runtime::JobEnd> end = endOf(job);
        executor().enqueue(job);
        QCOMPARE(end.get().error.value().step(), 1);
        QVERIFY(executor().run(jobOver(std::make_shared<CountingSource>(3))));
    }
};

OCELLUS_SUITE(executor, ExecutorTest);

} // namespace
} // namespace ocellus::test

#include "executor_test.moc"
