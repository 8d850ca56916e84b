#include "engine/runtime/executor.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/panels/timeline/timeline_text.h"
#include "ui/panels/timeline/timeline_view.h"

#include <QApplication>
#include <QToolTip>
#include <QTreeWidget>
#include <random>
#include <thread>

namespace ocellus::test {
namespace {

using namespace std::chrono_literals;

/// Repeats one image, and takes `delay` to decode each frame.
class SlowFrames : public FrameSource {
public:
    SlowFrames(Image image, Clock::duration delay) : image_(std::move(image)), delay_(delay) {}

    int frameCount() const override { return 12; }

    Frame read(int index, const Allocator& /*allocate*/) override
    {
        std::this_thread::sleep_for(delay_);
        return {.image = image_, .index = index};
    }

private:
    Image image_;
    Clock::duration delay_;
};

QString diagnosisFor(Shape shape, Clock::duration decoding, const char* step)
{
    std::vector<io::SharedSpanBatch> batches;
    const auto frames = std::make_shared<SlowFrames>(randomImage(shape, SampleType::Float32), decoding);
    runtime::Job job{.source = frames, .frames = {0, 1}, .pipeline = {stepOf(step)}};
    executor().run(job);
    job.frames.end = frames->frameCount();
    job.onSpans = [&](std::span<const Span> spans) {
        batches.push_back(std::make_shared<io::SpanBatch>("", 0, std::vector(spans.begin(), spans.end())));
    };
    executor().run(job);
    return panels::describe(io::profileOf(batches).diagnosis.value(), "GPU");
}

class TimelineTest : public WindowFixture {
    Q_OBJECT

    panels::TimelineView& view() const
    {
        if (!user().window().findChild<panels::TimelineView*>()->isVisible()) {
            user().click("Unfold");
            QCoreApplication::processEvents();
        }
        return user().find<panels::TimelineView>("Timeline");
    }

    void runAllOnVideo() const
    {
        user().drop(writeVideo(6));
        user().addStep("Gaussian blur");
        QVERIFY(user().waitForResult());
        user().press(Qt::Key_L, Qt::ControlModifier);
        user().press(Qt::Key_F5);
        QTRY_VERIFY_WITH_TIMEOUT(!controllers().batchCounter.isRunning(), timeoutMs);
        user().click("Show all");
    }

    /// The centre of the frame's last span of that name.
    QPoint positionOf(std::string_view name, int frame) const
    {
        QPoint position;
        for (const io::SharedSpanBatch& batch : view().store().batchesIn(io::TimeRange::unbounded())) {
            for (const Span& span : batch->spans) {
                if (span.name == name && span.frame == frame)
                    position = view().timelineLayout().barOf(span, *batch).center().toPoint();
            }
        }
        return position;
    }

private Q_SLOTS:
    void startsFolded()
    {
        QVERIFY(!user().window().findChild<panels::TimelineView*>()->isVisible());
        user().click("Unfold");
        QTRY_COMPARE_GT(user().find<panels::TimelineView>("Timeline").height(), 60);
    }

    void moreThreadsDoNotTakeRoomFromTheImage()
    {
        const QSize before = view().size();
        for (int thread = 0; thread < 16; ++thread) {
            const Span span{Lane::Decode, "decode", Clock::now(), Clock::now() + 1ms, thread, -1, thread};
            view().add(std::make_shared<io::SpanBatch>("", 0, std::vector{span}));
        }
        QCoreApplication::processEvents();
        QCOMPARE(view().size(), before);
        const panels::TimelineLayout timelineLayout(view().store(), {600, 300}, view().store().fullRange());
        QVERIFY(timelineLayout.groups().front().area.height() > 2 * timelineLayout.groups().back().area.height());
    }
    void diagnosisNamesBottleneck()
    {
        VERIFY_CONTAINS(diagnosisFor({32, 32}, 60ms, "invert"), "Decoding limits this run: the GPU is idle");
        VERIFY_CONTAINS(diagnosisFor({4096, 3072}, 0ms, "crop width=1 height=1"), "Uploading limits this run");
        VERIFY_CONTAINS(diagnosisFor({512, 512}, 0ms, "median radius=5"), "Computing limits this run");
    }

    void spanHasToolTipAndSelectsItsFrame()
    {
        runAllOnVideo();
        const QPoint upload = positionOf("upload", 4);
        QHelpEvent hover(QEvent::ToolTip, upload, view().mapToGlobal(upload));
        QApplication::sendEvent(&view(), &hover);
        for (const char* words :
             {"upload, frame", "46 KB", "GB/s", "Queued at", "Submitted at", "Started at", "Ended at"})
            VERIFY_CONTAINS(QToolTip::text(), words);
        QToolTip::hideText();

        // Frames are converted and uploaded in any order, but a video's decoder has one row and keeps their order.
        user().clickAt(view(), positionOf("decode", 0));
        for (int keys = 0; keys < 20 && view().selection().value().span->frame != 4; ++keys)
            QTest::keyClick(&view(), Qt::Key_BracketRight);
        QVERIFY(user().waitForResult() && !view().isLive());
        QCOMPARE(preview().frame(), 4);
        QCOMPARE(view().selection()->frame.size(), 1U);
    }

    void zoomsFromMinutesToMicrosecondsAndSelectsRange()
    {
        runAllOnVideo();
        user().scroll(view(), {400, 20}, -60);
        QVERIFY(view().profiledRange().length() > 10min);
        user().scroll(view(), {400, 20}, 120);
        QVERIFY(view().profiledRange().length() < 10us);
        user().click("Show all");
        const io::TimeRange expected{view().timelineLayout().timeAt(200), view().timelineLayout().timeAt(500)};
        user().drag(view(), {500, 30}, {200, 30});
        user().releaseMouse();
        QVERIFY(view().profiledRange() == expected);
        user().click("Live");
        QVERIFY(view().isLive() && view().profiledRange() != expected);
    }

    void traceIsSavedAndOpenedWithItsTable()
    {
        runAllOnVideo();
        const std::size_t kernels = view().store().count(Lane::Compute);
        SimulatedUser::answerFileDialog(tempDir().path("run"),
                                        [&] { user().press(Qt::Key_T, Qt::ControlModifier | Qt::ShiftModifier); });
        QVERIFY(user().waitForText("Saved"));
        restart();
        user().drop(tempDir().path("run.json"));
        QVERIFY(user().waitForText("The timeline shows") && user().waitForText("overlap"));
        QCOMPARE(view().store().count(Lane::Compute), kernels);
        user().click("Kernels");
        int listed = 0;
        for (const QTreeWidgetItem* row : user().find<QTreeWidget>("Kernels").findItems("", Qt::MatchContains))
            listed += row->text(1).toInt();
        QCOMPARE(listed, kernels);
    }

    void lateSpanDoesNotStartNewRun()
    {
        panels::SpanStore store;
        const Clock::time_point start = Clock::now();
        const auto add = [&](Lane lane, Clock::duration delay) {
            store.add(std::make_shared<io::SpanBatch>(
                "", 0, std::vector<Span>{{lane, "work", start + delay, start + delay + 5ms}}));
        };
        add(Lane::Compute, 0s);
        add(Lane::Encode, 1s);
        QVERIFY(store.latestRun().start == start && store.latestRun().length() == 5ms);
        add(Lane::Decode, 2s);
        QVERIFY(store.latestRun().start == start + 2s);
    }

    void spanStoreMatchesBruteForceAndStaysBounded()
    {
        std::mt19937 random(5);
        const auto upTo = [&](unsigned max) { return Clock::duration(random() % max); };
        const Clock::time_point zero(1s);
        panels::SpanStore store(300);
        std::vector<bool> isBusy(9000);
        for (int n = 0; n < 400; ++n) {
            const Clock::time_point start = zero + 20ns * n + upTo(200);
            const Span span{Lane::Compute, "k", start, start + upTo(30)};
            std::fill(isBusy.begin() + (span.start - zero).count(), isBusy.begin() + (span.end - zero).count(), true);
            store.add(std::make_shared<io::SpanBatch>("", n, std::vector{span}));
        }
        QCOMPARE(store.count(Lane::Compute), 300U);
        for (int from = 2500; from < 8000; from += 137) {
            const double fraction =
                store.tracks().begin()->second.busyFraction({zero + 1ns * from, zero + 1ns * (from + 500)});
            QCOMPARE(qRound(500 * fraction), std::count(isBusy.begin() + from, isBusy.begin() + from + 500, true));
        }
    }
};

OCELLUS_SUITE(timeline, TimelineTest);

} // namespace
} // namespace ocellus::test

#include "timeline_test.moc"
