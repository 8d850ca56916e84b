// Measures the window's responsiveness. docs/speed.md has the method and the results.

#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/tables.h"
#include "tests/support/temp_dir.h"
#include "tests/support/test_application.h"
#include "tests/ui/simulated_user.h"
#include "ui/panels/timeline/timeline_view.h"
#include "ui/panels/viewer/image_view.h"

#include <QLineEdit>
#include <QSlider>
#include <QTest>

#include <ctime>
#include <random>

namespace ocellus::test {
namespace {

using namespace std::chrono_literals;

constexpr Shape fullHd{1920, 1080, 3};

void report(std::string_view what, std::vector<double> milliseconds)
{
    std::ranges::sort(milliseconds);
    const std::size_t count = milliseconds.size();
    fmt::print("{:<44}{:>10.2f}{:>10.2f}{:>10.2f}{:>8}\n", what, milliseconds.at(count / 2),
               milliseconds.at(count * 95 / 100), milliseconds.back(), count);
    std::fflush(stdout);
}

void runEventsFor(std::chrono::milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

/// Returns the intervals between the ticks of a 1 ms timer, which show how long the event loop was blocked.
std::vector<double> stallsDuring(const std::function<void()>& activity)
{
    std::vector<double> gaps;
    QTimer timer;
    timer.setTimerType(Qt::PreciseTimer);
    QObject::connect(&timer, &QTimer::timeout, [&gaps, last = Clock::now()]() mutable {
        const Clock::time_point now = Clock::now();
        gaps.push_back(inMilliseconds(now - std::exchange(last, now)));
    });
    timer.start(1);
    activity();
    return gaps;
}

/// Times a series of repaints. `change(i)` runs before each and is included in its time.
std::vector<double> repaints(QWidget& view, const std::function<void(int)>& change)
{
    std::vector<double> times;
    for (int i = 0; i < 120; ++i) {
        const Clock::time_point start = Clock::now();
        change(i);
        view.repaint();
        times.push_back(inMilliseconds(Clock::now() - start));
        QCoreApplication::processEvents();
    }
    return times;
}

/// Waits until a widget has been painted with an up-to-date result.
class PaintWaiter : public QObject {
public:
    PaintWaiter(QWidget& view, const controllers::Controllers& controllers) : controllers_(controllers)
    {
        view.installEventFilter(this);
    }

    void wait() { loop_.exec(); }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        if (event->type() == QEvent::Paint && controllers_.previews.isUpToDate())
            QMetaObject::invokeMethod(&loop_, &QEventLoop::quit, Qt::QueuedConnection);
        return false;
    }

private:
    const controllers::Controllers& controllers_;
    QEventLoop loop_;
};

class WindowBench {
public:
    WindowBench() { user_.window().resize(1440, 900); }

    void run()
    {
        open(tempDir_.write("image.png", frameAt(0)));
        for (const char* step : {"Gaussian blur", "Circles"})
            user_.addStep(step);
        user_.waitForResult();
        fmt::print("Device: {}\n{:<44}{:>10}{:>10}{:>10}{:>8}\n", controllers().devices.currentDevice()->name,
                   "milliseconds", "median", "p95", "most", "count");
        timeSlider("Sigma", "slider to paint, blur and circles");
        timeSlider("Min score", "slider to paint, circles only");
        report("stall while dragging a slider", stallsDuring([this] { dragSlider(); }));
        measureVideo();
        measureIdling();
        measureTimeline();
        measureKeypoints();
        measureLargeImage();
    }

private:
    controllers::Controllers& controllers() { return user_.window().controllers(); }
    panels::ImageView& view() { return user_.find<panels::ImageView>("Image"); }
    static Image frameAt(int n)
    {
        return samples::drawDroplets(fullHd, samples::scatterCircles(fullHd, 200, 10, 60, n + 1), n + 1);
    }

    void open(const std::string& path)
    {
        user_.drop(path);
        if (!user_.waitForResult())
            throw Error(ErrorKind::File, "{} gave no result", path);
    }

    /// Visits each value once before timing, so that its kernels are already compiled.
    void timeSlider(const QString& name, std::string_view what)
    {
        auto& slider = user_.find<QSlider>(name);
        PaintWaiter waiter(view(), controllers());
        std::vector<double> times;
        constexpr int steps = 8;
        for (int i = 0; i < 10 * steps; ++i) {
            const Clock::time_point start = Clock::now();
            QTest::keyClick(&slider, i / (steps / 2) % 2 == 0 ? Qt::Key_PageDown : Qt::Key_PageUp);
            waiter.wait();
            if (i >= steps)
                times.push_back(inMilliseconds(Clock::now() - start));
            runEventsFor(20ms);
        }
        report(what, times);
    }

    void dragSlider()
    {
        auto& slider = user_.find<QSlider>("Sigma");
        QTest::mousePress(&slider, Qt::LeftButton, {}, {40, 9});
        for (int i = 0; i < 300; ++i) {
            QTest::mouseMove(&slider, {20 + std::abs(i % 80 - 40), 9});
            runEventsFor(16ms);
        }
        QTest::mouseRelease(&slider, Qt::LeftButton);
    }

    void measureVideo()
    {
        const std::array stills{frameAt(1), frameAt(2), frameAt(3)};
        std::vector<Image> clip(30);
        for (std::size_t n = 0; n < clip.size(); ++n)
            clip[n] = stills.at(n % stills.size());
        open(tempDir_.write("clip.mp4", clip));
        user_.press(Qt::Key_Space);
        report("stall during playback", stallsDuring([] { runEventsFor(5s); }));
        user_.press(Qt::Key_Space);

        user_.press(Qt::Key_E, Qt::ControlModifier);
        auto& file = user_.find<QLineEdit>("File");
        report("stall during an export", stallsDuring([&] {
                   SimulatedUser::enterText(file, QString::fromStdString(tempDir_.path("annotated.mp4")));
                   while (controllers().exports.isExporting())
                       runEventsFor(100ms);
               }));
    }

    static void measureIdling()
    {
        runEventsFor(3s);
        std::vector<double> used(5);
        for (double& second : used) {
            const std::clock_t before = std::clock();
            runEventsFor(1s);
            second = 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC;
        }
        report("CPU time in an idle second, all threads", used);
    }

    void measureTimeline()
    {
        user_.click("Unfold");
        auto& timeline = user_.find<panels::TimelineView>("Timeline");
        timeline.clear();
        Clock::time_point time = Clock::now();
        for (int frame = 0; frame < 50'000; ++frame) {
            std::vector<Span> spans{{Lane::Decode, "decode", time - 9ms, time, frame, -1, frame % 8}};
            for (int i = 0; i < 19; ++i, time += 70us) {
                const Lane lane =
                    i < 16 ? Lane::Compute : std::array{Lane::Upload, Lane::Download, Lane::Encode}.at(i - 16);
                spans.push_back({lane, "kernel", time, time + 10us * (1 + i % 6), frame});
            }
            timeline.add(std::make_shared<io::SpanBatch>("device", 0, std::move(spans)));
        }
        user_.click("Show all");
        report("repaint, 1,000,000 spans, zooming", repaints(timeline, [&](int i) {
                   QTest::keyClick(&timeline, i / 20 % 2 == 0 ? Qt::Key_Up : Qt::Key_Down);
               }));
        timeline.clear();
    }

    /// Zooms from the whole image in to single pixels and back, panning throughout.
    void zoomAndPan(std::string_view what)
    {
        panels::ImageView& image = view();
        report(what, repaints(image, [&](int i) {
                   image.zoomBy(i < 60 ? 1.09 : 1 / 1.09);
                   QTest::keyClick(&image, i % 4 < 2 ? Qt::Key_Left : Qt::Key_Right);
               }));
    }

    void measureKeypoints()
    {
        controllers::Preview crowded = *controllers().previews.preview();
        crowded.result.measurements = {};
        std::vector<Keypoint> keypoints(100'000);
        std::mt19937 random(1);
        const auto upTo = [&](float max) { return std::uniform_real_distribution<float>(0, max)(random); };
        for (Keypoint& keypoint : keypoints)
            keypoint = {upTo(fullHd.width), upTo(fullHd.height), 9 + upTo(upTo(80)), upTo(360), 1};
        crowded.result.detections = foundBy("features", keypoints);
        view().setPreview(std::make_shared<controllers::Preview>(std::move(crowded)));
        zoomAndPan("repaint, 100,000 keypoints, zooming");
    }

    void measureLargeImage()
    {
        user_.window().workspace().load(model::blankDocument());
        Image scan({12'000, 8'400}, SampleType::UInt16);
        std::ranges::generate(scan.samples<std::uint16_t>(), std::minstd_rand());
        open(tempDir_.write("scan.tif", scan));
        zoomAndPan("repaint, 100 megapixels, zooming");
    }

    TempDir tempDir_;
    SimulatedUser user_;
};

} // namespace
} // namespace ocellus::test

int main(int argc, char** argv)
{
    return ocellus::test::runInTestApplication(argc, argv, [] {
        ocellus::test::WindowBench().run();
        return 0;
    });
}
