#include "engine/diagnostics/samples/samples.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/ui/fixture.h"
#include "ui/panels/devices/speed_chart.h"
#include "ui/panels/timeline/timeline_view.h"
#include "ui/panels/viewer/image_view.h"

#include <QClipboard>
#include <QDialog>
#include <QLabel>
#include <QSpinBox>
#include <QTableView>

namespace ocellus::test {
namespace {

class WindowTest : public WindowFixture {
    Q_OBJECT

    bool sawProgress_ = false;
    std::vector<int> shown_; ///< The frames, in the order that they reached the screen

private Q_SLOTS:
    void dropTuneWatchAndExport()
    {
        connect(&controllers().devices, &controllers::DeviceController::compiling, &user().window(),
                [&] { sawProgress_ |= user().hasText("Compiling kernels"); });
        user().drop(tempDir().write("drops.png", threeDroplets()));
        user().addStep("Circles");
        user().addStep("Gaussian blur");
        QVERIFY(workspace().pipeline().front() == stepOf("gaussian"));
        QVERIFY(user().waitForText("3 circles"));
        QVERIFY(sawProgress_);
        const panels::SpanStore& spans = user().window().findChild<panels::TimelineView*>()->store();
        for (const Lane lane : {Lane::Decode, Lane::Upload, Lane::Compute, Lane::Download})
            QTRY_VERIFY(spans.count(lane) > 0);

        // The detections change while the button is still down.
        const std::size_t kernelsBefore = spans.count(Lane::Compute);
        user().dragSlider("Min radius", 0.3);
        QVERIFY(user().waitForText("2 circles"));
        QTRY_VERIFY(spans.count(Lane::Compute) > kernelsBefore);
        user().releaseMouse();
        QCOMPARE(user().find<QTableView>("Detections").model()->rowCount(), 2);

        user().type("Sigma", "1,5");
        user().exportAs("Filtered pixels", tempDir().path("out.tif"));
        const Image expected = runReference(stepOf("gaussian sigma=1.5"), threeDroplets()).image;
        QCOMPARE_LT(relativeError(tempDir().readImage("out.tif"), expected), 1e-5);

        user().exportAs("Annotated image", tempDir().path("out.png"));
        const Image annotated = tempDir().readImage("out.png");
        QVERIFY(annotated.shape() == expected.shape());
        QVERIFY(annotated.at(100, 100, 0) > 200 && annotated.at(100, 100, 2) < 50);    // On a rim that was kept
        QCOMPARE_LE(std::abs(annotated.at(40, 30, 2) - expected.at(40, 30, 2)), 0.51); // On the one that was not
    }

    void videoPlaysPausesScrubsAndExports()
    {
        user().drop(writeVideo(40));
        user().addStep("Circles");
        QVERIFY(user().waitForText("1 circle"));
        connect(&controllers().previews, &controllers::PreviewController::previewChanged, &user().window(),
                [&] { shown_.push_back(preview().frame()); });
        user().click("Play or pause");
        QTRY_VERIFY_WITH_TIMEOUT(shown_.size() >= 6, timeoutMs);
        user().press(Qt::Key_Space);
        QVERIFY(user().waitForResult());
        QVERIFY(std::ranges::equal(std::span(shown_).first(6), std::array{1, 2, 3, 4, 5, 6}));
        const std::size_t whenPaused = shown_.size();
        QTest::qWait(150);
        QCOMPARE(shown_.size(), whenPaused);

        user().dragSlider("Frame", 1);
        user().releaseMouse();
        user().press(Qt::Key_Comma);
        QVERIFY(user().waitForResult());
        QCOMPARE(preview().frame(), 38);
        QCOMPARE_LT(maxMatchError(shapesIn<Circle>(preview().result.detections), {{106, 48, 18}}), 0.5);

        user().exportAs("Annotated video", tempDir().path("out.mp4"));
        const Image last = tempDir().readImage("out.mp4", 39);
        QCOMPARE_GT(last.at(126, 48, 0), last.at(126, 48, 2) + 30);
    }

    void deviceCanChangeWhileAVideoPlays()
    {
        user().drop(writeVideo(20));
        user().addStep("Gradient magnitude");
        QVERIFY(user().waitForResult());
        if (controllers().devices.all().size() < 2)
            QSKIP("Needs two devices, as CTest arranges");
        user().click("Play or pause");
        const opencl::DeviceInfo other =
            controllers().devices.all().at(controllers().devices.currentDevice()->index == 0 ? 1 : 0);
        user().choose("Device", QString::fromStdString(other.name));
        QCOMPARE(controllers().devices.currentDevice()->index, other.index);
        QTRY_COMPARE_WITH_TIMEOUT(controllers().devices.heldBytes() > 0, true, timeoutMs);
        const int frame = preview().frame();
        QTRY_VERIFY_WITH_TIMEOUT(preview().frame() != frame, timeoutMs);
        user().exportAs("Detections", tempDir().path("out.json"));
        VERIFY_CONTAINS(tempDir().read("out.json"), QString::fromStdString(other.name));
    }

    void viewZoomsAtCursorPansAndShowsValues()
    {
        user().drop(tempDir().write(
            "ramp.png", generateImage({200, 100}, SampleType::UInt16, [](int x, int y, int) { return 200 * y + x; })));
        QVERIFY(user().waitForResult());
        auto& view = user().find<panels::ImageView>("Image");
        const render::ViewTransform fitted = view.viewTransform();
        const QPoint cursor = fitted.toDevice(150, 30).toPoint();
        user().hover(view, cursor);
        QVERIFY(user().waitForText("x 150   y 30   value 6150"));

        user().scroll(view, cursor, 4);
        QCOMPARE(view.viewTransform().zoom, 2 * fitted.zoom);
        QVERIFY(user().waitForText("x 150   y 30   value 6150"));
        const QPointF before = view.viewTransform().origin;
        user().drag(view, cursor, cursor + QPoint(-40, 25));
        user().releaseMouse();
        QCOMPARE(view.viewTransform().origin, before + QPointF(-40, 25));
        user().press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(view.viewTransform().area(), fitted.area());
    }

    void weightsCanBeTypedPastedAndCancelled()
    {
        user().drop(
            tempDir().write("flat.png", generateImage({20, 20}, SampleType::UInt8, [](int, int, int) { return 10; })));
        user().addStep("Convolve");
        user().pickFromMenu("Weights", "Type in a grid…");
        auto& grid = user().find<QTableView>("Weights grid");
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, grid.visualRect(grid.model()->index(1, 1)).center());
        QTest::keyClick(&grid, '9');
        QTest::keyClick(grid.focusWidget(), Qt::Key_Return);
        QTRY_COMPARE_WITH_TIMEOUT(user().waitForResult() ? preview().result.image.at(9, 9) : 0, 50, timeoutMs);

        auto& rows = user().find<QSpinBox>("Rows");
        rows.setFocus();
        SimulatedUser::enterText(rows, "5");
        QVERIFY(grid.isVisible() && grid.model()->rowCount() == 5);

        QGuiApplication::clipboard()->setText("0,5\t1\r\n1\t0,5\r\n");
        user().click("Paste");
        QVERIFY(user().waitForResult());
        QCOMPARE(preview().result.image.at(9, 9), 30);
        user().click("Cancel");
        QVERIFY(user().waitForResult());
        QCOMPARE(preview().result.image.at(9, 9), 10);
    }

    void benchmarkIsChartedAndCanBeStopped()
    {
        QTRY_VERIFY_WITH_TIMEOUT(controllers().devices.currentDevice(), timeoutMs);
        user().press(Qt::Key_B, Qt::ControlModifier);
        user().choose("Cases", "circles");
        user().click("Run");
        QTRY_VERIFY_WITH_TIMEOUT(user().hasText("Shorter is faster"), 3 * timeoutMs);
        const bench::BenchResult result = user().find<panels::SpeedChart>("Times").results().at(0);
        QCOMPARE(result.measured.found, 200U);
        QVERIFY(result.openCvOnCpu);

        user().click("Tune");
        user().click("Stop");
        QVERIFY(user().waitForText("The tuning is unchanged"));
    }

    void errorsShowInlineAndClearWhenFixed()
    {
        user().drop(tempDir().write("<b>notes.png", "not an image"));
        QVERIFY(user().waitForText("<b>notes.png\": it is not a PNG"));
        user().drop(tempDir().write("drops.png", threeDroplets()));
        user().addStep("Circles");
        user().dragSlider("Min radius", 0.5);
        user().releaseMouse();
        user().dragSlider("Max radius", 0);
        user().releaseMouse();
        QVERIFY(user().waitForText("must not be above max-radius"));
        user().pickFromMenu("More actions", "Reset settings");
        QVERIFY(user().waitForText("3 circles") && user().waitForResult());
        QVERIFY(!user().hasText("must not be above") && !user().hasText("not a PNG"));
    }

    void badFileInAFolderIsShownAndCanBeSkipped()
    {
        tempDir().write("1.png", QByteArray());
        tempDir().write("2.png", threeDroplets());
        user().drop(tempDir().folder().toStdString());
        QVERIFY(user().waitForText("1.png\": the file is empty"));
        user().click("Next frame");
        QVERIFY(user().waitForResult() && !user().hasText("the file is empty"));
        user().exportAs("Filtered pixels", tempDir().path("out.tif"), [&] {
            user().choose("Frames", "All 2 frames");
            QTest::keyClick(&user().find<QAbstractButton>("Skip frames that cannot be read"), Qt::Key_Space);
        });
        QVERIFY(user().hasText("Frames skipped in exports: 1"));
        VERIFY_CONTAINS(user().find<QAbstractItemView>("Details").model()->index(0, 0).data().toString(), "1.png");
        QCOMPARE(relativeError(tempDir().readImage("out.tif"), threeDroplets()), 0);
    }

    void sampleAndAFolderOpenFromTheEmptyWindow()
    {
        QVERIFY(user().hasText("Drop an image"));
        user().click("Droplets");
        QVERIFY(user().waitForText("150 circles"));
        for (const char* name : {"1.png", "2.png"})
            tempDir().write(name, threeDroplets());
        user().drop(tempDir().folder().toStdString());
        QVERIFY(user().waitForText("3 circles") && user().waitForText("0 / 1"));
        user().press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(user().waitForText("Drop an image"));
    }

    void damagedSampleIsRegenerated()
    {
        const samples::Sample& sample = samples::findSample("fibres");
        samples::cacheIfSample(sample.cachePath());
        const QString path = QString::fromStdString(sample.cachePath());
        const QByteArray whole = readFile(path);
        QVERIFY(QFile::resize(path, whole.size() / 2));
        workspace().openSample(sample);
        QVERIFY(user().waitForResult() && readFile(path) == whole);
    }
};

OCELLUS_SUITE(window, WindowTest);

} // namespace
} // namespace ocellus::test

#include "window_test.moc"
