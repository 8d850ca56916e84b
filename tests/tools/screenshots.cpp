// Regenerates the manual's screenshots by driving the real window: screenshots FOLDER

#include "engine/diagnostics/lab/kernel_example.h"
#include "engine/diagnostics/samples/scenes.h"
#include "engine/platform/user_folders.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/temp_dir.h"
#include "tests/support/test_application.h"
#include "tests/ui/simulated_user.h"
#include "ui/panels/timeline/timeline_view.h"
#include "ui/panels/viewer/image_view.h"
#include "ui/widgets/theme.h"

#include <QAbstractButton>
#include <QDialog>
#include <QDir>
#include <QDockWidget>
#include <QLineEdit>
#include <QTest>

namespace ocellus::test {
namespace {

/// A window to take screenshots of, and the folder to save them in.
class Scene : public SimulatedUser {
public:
    Scene(const QDir& folder, const QString& sample) : folder_(folder)
    {
        window().resize(1280, 800);
        if (sample.isEmpty())
            return;
        click(sample);
        waitUntilIdle();
        if (std::ranges::any_of(window().findChildren<QAbstractButton*>(), [](const QAbstractButton* button) {
                return button->isVisible() && button->accessibleName() == "Dismiss";
            }))
            click("Dismiss");
    }

    void waitUntilIdle()
    {
        if (!waitForResult() ||
            !QTest::qWaitFor([this] { return !window().controllers().batchCounter.isRunning(); }, 10 * timeoutMs))
            throw Error(ErrorKind::Device, "the window gave no result");
    }

    void save(const QString& name, QWidget* part = nullptr)
    {
        QTest::qWait(1500);
        if (!(part ? part : &window())->grab().save(folder_.filePath(name + ".png"), nullptr, 0))
            throw Error(ErrorKind::File, "Cannot write {}", folder_.filePath(name).toStdString());
    }

private:
    QDir folder_;
};

void showDroplets(const QDir& folder)
{
    Scene scene(folder, "Flow");
    scene.press(Qt::Key_F5);
    scene.waitUntilIdle();
    scene.save("window");

    scene.click("Unfold");
    auto& timeline = scene.find<panels::TimelineView>("Timeline");
    auto* panel = scene.window().findChild<QDockWidget*>("timeline");
    scene.window().resizeDocks({panel}, {300}, Qt::Vertical);
    scene.click("Kernels");
    const std::vector<io::SharedSpanBatch> frames = timeline.store().batchesIn(timeline.profiledRange());
    const io::SpanBatch& frame = *frames.at(frames.size() - 20);
    const io::TimeRange range = frame.range();
    timeline.showRange({range.start - range.length() / 2, range.end + range.length() / 2});
    QTest::qWait(100);
    scene.clickAt(timeline, timeline.timelineLayout().barOf(frame.spans.front(), frame).center());
    scene.save("timeline", panel);
    scene.click("Fold");

    scene.press(Qt::Key_E, Qt::ControlModifier);
    scene.find<QLineEdit>("File").setText("flow-annotated.mp4");
    scene.save("export", scene.window().findChild<QDialog*>());
}

void showMeasuring(const QDir& folder)
{
    Scene scene(folder, "Flow");
    scene.press(Qt::Key_F9);
    scene.press(Qt::Key_2, Qt::AltModifier);
    SimulatedUser::enterText(scene.find<QLineEdit>("Pixel size"), "0.8");
    SimulatedUser::enterText(scene.find<QLineEdit>("Frame rate (fps)"), "2000");
    scene.press(Qt::Key_R);
    auto& view = scene.find<panels::ImageView>("Image");
    scene.drag(view, view.viewTransform().toDevice(80, 20).toPoint(),
               view.viewTransform().toDevice(680, 460).toPoint());
    scene.releaseMouse();
    scene.press(Qt::Key_V);
    scene.click("Exclude on edges");
    scene.window().workspace().showFrame(40);
    scene.waitUntilIdle();
    if (!QTest::qWaitFor([&] { return scene.hasText("tracked over"); }, 10 * timeoutMs))
        throw Error(ErrorKind::Device, "the measuring did not end");
    scene.save("measure");
}

void showCells(const QDir& folder)
{
    Scene scene(folder, "Cells");
    scene.press(Qt::Key_2, Qt::AltModifier);
    scene.save("cells");
}

void showDisplay(const QDir& folder)
{
    Scene scene(folder, "Droplets");
    widgets::applyTheme(widgets::Theme::Light);
    scene.press(Qt::Key_F9);
    scene.press(Qt::Key_3, Qt::AltModifier);
    scene.addStep("Median");
    scene.choose("Colours", "Grey");
    scene.choose("Contrast", "Automatic");
    scene.press(Qt::Key_B);
    scene.waitUntilIdle();
    scene.find<panels::ImageView>("Image").zoomBy(5);
    scene.save("display");
}

void showVolume(const QDir& folder)
{
    Scene scene(folder, "Embryo");
    scene.press(Qt::Key_F9);
    scene.save("volume");
}

void showChannels(const QDir& folder)
{
    constexpr Shape shape{640, 480};
    std::vector<Circle> circles = samples::scatterCircles(shape, 30, 22, 40, 1);
    const Image cells = samples::drawDroplets(shape, circles, 1);
    for (Circle& circle : circles)
        circle.radius /= 2;
    const Image nuclei = samples::drawDroplets(shape, circles, 2);
    const auto valueAt = [&](int x, int y, int channel) { return 12 * (channel == 0 ? cells : nuclei).at(x, y); };

    const TempDir tempDir;
    Scene scene(folder, {});
    scene.drop(tempDir.write("cells.tif", generateImage({shape.width, shape.height, 2}, SampleType::UInt16, valueAt)));
    scene.window().workspace().setPipeline(pipelineOf("circles channel=1"));
    scene.press(Qt::Key_F9);
    scene.press(Qt::Key_3, Qt::AltModifier);
    scene.waitUntilIdle();
    scene.save("channels");
}

void showObject(const QDir& folder)
{
    Scene scene(folder, "Pan");
    auto& view = scene.find<panels::ImageView>("Image");
    scene.drag(view, view.viewTransform().toDevice(300, 130).toPoint(),
               view.viewTransform().toDevice(560, 350).toPoint());
    scene.releaseMouse();
    const auto& matches = scene.window().controllers().objectScan.matches();
    if (!QTest::qWaitFor([&] { return !matches.empty() && matches.back(); }, 10 * timeoutMs))
        throw Error(ErrorKind::Device, "the search for the object did not end");
    scene.press(Qt::Key_M);
    scene.press(Qt::Key_F9);
    scene.window().workspace().showFrame(18);
    scene.waitUntilIdle();
    scene.save("object");
}

void showLab(const QDir& folder)
{
    Scene scene(folder, "Droplets");
    model::Workspace& workspace = scene.window().workspace();
    workspace.setPipeline({});
    workspace.addKernel(lab::findKernelExample("frosted-glass").writeTo(platform::dataFolder("examples")));
    scene.press(Qt::Key_F9);
    scene.waitUntilIdle();
    scene.save("lab");
}

int makeScreenshots()
{
    if (QCoreApplication::arguments().size() != 2)
        throw Error(ErrorKind::Usage, "Usage: screenshots FOLDER");
    const QDir folder(QCoreApplication::arguments().back());
    Scene empty(folder, {});
    QTest::qWait(3000); // The thumbnails are drawn in the background.
    empty.save("welcome", empty.window().centralWidget());
    showDroplets(folder);
    showMeasuring(folder);
    showCells(folder);
    showVolume(folder);
    showChannels(folder);
    showObject(folder);
    showLab(folder);
    showDisplay(folder);
    return 0;
}

} // namespace
} // namespace ocellus::test

int main(int argc, char** argv)
{
    return ocellus::test::runInTestApplication(argc, argv, ocellus::test::makeScreenshots);
}
