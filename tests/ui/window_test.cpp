#include "engine/samples/samples.h"
#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/devices/speed_chart.h"
#include "ui/timeline/timeline_view.h"
#include "ui/viewer/image_view.h"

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
        connect(&engine(), &EngineBridge::compiling, &user().window(),
                [&] { sawProgress_ |= user().shows("Compiling kernels"); });
        user().drop(scratch().write("drops.png", threeDroplets()));
        user().addStep("Circles");
        user().addStep("Gaussian blur");
        QVERIFY(workspace().pipeline().front() == stepOf("gaussian"));
        QVERIFY(user().sees("3 circles"));
        QVERIFY(sawProgress_);
        const SpanStore& spans = user().window().findChild<TimelineView*>()->store();
        for (const Lane lane : {Lane::Decode, Lane::Upload, Lane::Compute, Lane::Download})
            QTRY_VERIFY(spans.count(lane) > 0);

        // The findings change while the button is still down.
        const std::size_t kernelsBefore = spans.count(Lane::Compute);
        user().dragSlider("Least radius", 0.23);
        QVERIFY(user().sees("2 circles"));
        QTRY_VERIFY(spans.count(Lane::Compute) > kernelsBefore);
        user().letGo();
        QCOMPARE(user().find<QTableView>("Findings").model()->rowCount(), 2);

        user().type("Sigma", "1,5");
        user().exportAs("Filtered pixels", scratch().path("out.tif"));
        const Image expected = runReference(stepOf("gaussian sigma=1.5"), threeDroplets()).picture;
        QCOMPARE_LT(relativeError(scratch().readPicture("out.tif"), expected), 1e-5);

        user().exportAs("Annotated picture", scratch().path("out.png"));
        const Image annotated = scratch().readPicture("out.png");
        QVERIFY(annotated.shape() == expected.shape());
        QVERIFY(annotated.at(100, 100, 0) > 200 && annotated.at(100, 100, 2) < 50);    // On a rim that was kept
        QCOMPARE_LE(std::abs(annotated.at(40, 30, 2) - expected.at(40, 30, 2)), 0.51); // On the one that was not
    }

    void aVideoPlaysPausesScrubsAndExports()
    {
        user().drop(writeVideo(40));
        user().addStep("Circles");
        QVERIFY(user().sees("1 circle"));
        connect(&engine(), &EngineBridge::previewChanged, &user().window(),
                [&] { shown_.push_back(preview().frame()); });
        user().click("Play or pause");
        QTRY_VERIFY_WITH_TIMEOUT(shown_.size() >= 6, patience);
        user().press(Qt::Key_Space);
        QVERIFY(user().waitForResult());
        QVERIFY(std::ranges::equal(std::span(shown_).first(6), std::array{1, 2, 3, 4, 5, 6}));
        const std::size_t whenPaused = shown_.size();
        QTest::qWait(150);
        QCOMPARE(shown_.size(), whenPaused);

        user().dragSlider("Frame", 1);
        user().letGo();
        user().press(Qt::Key_Comma);
        QVERIFY(user().waitForResult());
        QCOMPARE(preview().frame(), 38);
        QCOMPARE_LT(worstMiss(preview().result.findings.circles.value(), {{106, 48, 18}}), 0.5);

        user().exportAs("Annotated video", scratch().path("out.mp4"));
        const Image last = scratch().readPicture("out.mp4", 39);
        QCOMPARE_GT(last.at(126, 48, 0), last.at(126, 48, 2) + 30);
    }

    void theDeviceCanChangeWhileAVideoPlays()
    {
        user().drop(writeVideo(20));
        user().addStep("Gradient magnitude");
        QVERIFY(user().waitForResult());
        if (engine().devices().size() < 2)
            QSKIP("Needs two devices, as CTest arranges");
        user().click("Play or pause");
        const DeviceInfo other = engine().devices().at(engine().currentDevice()->index == 0 ? 1 : 0);
        user().choose("Device", QString::fromStdString(other.name));
        QCOMPARE(engine().currentDevice()->index, other.index);
        QTRY_COMPARE_WITH_TIMEOUT(engine().heldBytes() > 0, true, patience);
        const int frame = preview().frame();
        QTRY_VERIFY_WITH_TIMEOUT(preview().frame() != frame, patience);
        user().exportAs("Findings", scratch().path("out.json"));
        VERIFY_CONTAINS(scratch().read("out.json"), QString::fromStdString(other.name));
    }

    void theViewZoomsAboutTheCursorPansAndReadsValues()
    {
        user().drop(scratch().write(
            "ramp.png", pictureOf({200, 100}, SampleType::UInt16, [](int x, int y, int) { return 200 * y + x; })));
        QVERIFY(user().waitForResult());
        auto& view = user().find<ImageView>("Picture");
        const Placement fitted = view.placement();
        const QPoint cursor = fitted.place(150, 30).toPoint();
        user().hover(view, cursor);
        QVERIFY(user().sees("x 150   y 30   value 6150"));

        user().scroll(view, cursor, 4);
        QCOMPARE(view.placement().zoom, 2 * fitted.zoom);
        QVERIFY(user().sees("x 150   y 30   value 6150"));
        const QPointF before = view.placement().origin;
        user().drag(view, cursor, cursor + QPoint(-40, 25));
        user().letGo();
        QCOMPARE(view.placement().origin, before + QPointF(-40, 25));
        user().press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(view.placement().area(), fitted.area());
    }

    void weightsCanBeTypedPastedAndTakenBack()
    {
        user().drop(
            scratch().write("flat.png", pictureOf({20, 20}, SampleType::UInt8, [](int, int, int) { return 10; })));
        user().addStep("Convolve");
        user().pickFromMenu("Weights", "Type in a grid…");
        auto& grid = user().find<QTableView>("Weights grid");
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, grid.visualRect(grid.model()->index(1, 1)).center());
        QTest::keyClick(&grid, '9');
        QTest::keyClick(grid.focusWidget(), Qt::Key_Return);
        QTRY_COMPARE_WITH_TIMEOUT(user().waitForResult() ? preview().result.picture.at(9, 9) : 0, 50, patience);

        auto& rows = user().find<QSpinBox>("Rows");
        rows.setFocus();
        User::enter(rows, "5");
        QVERIFY(grid.isVisible() && grid.model()->rowCount() == 5);

        QGuiApplication::clipboard()->setText("0,5\t1\r\n1\t0,5\r\n");
        user().click("Paste");
        QVERIFY(user().waitForResult());
        QCOMPARE(preview().result.picture.at(9, 9), 30);
        user().click("Cancel");
        QVERIFY(user().waitForResult());
        QCOMPARE(preview().result.picture.at(9, 9), 10);
    }

    void theBenchmarkIsChartedAndCanBeStopped()
    {
        QTRY_VERIFY_WITH_TIMEOUT(engine().currentDevice(), patience);
        user().press(Qt::Key_B, Qt::ControlModifier);
        user().choose("Cases", "circles");
        user().click("Run");
        QTRY_VERIFY_WITH_TIMEOUT(user().shows("Shorter is faster"), 3 * patience);
        const BenchResult result = user().find<SpeedChart>("Times").results().at(0);
        QCOMPARE(result.measured.found, 200U);
        QVERIFY(result.peerOnCpu);

        user().click("Tune");
        user().click("Stop");
        QVERIFY(user().sees("The shapes are as they were"));
    }

    void problemsShowInPlaceAndGoWhenMended()
    {
        user().drop(scratch().write("<b>notes.png", "not a picture"));
        QVERIFY(user().sees("<b>notes.png\": it is not a PNG"));
        user().drop(scratch().write("drops.png", threeDroplets()));
        user().addStep("Circles");
        user().dragSlider("Least radius", 0.5);
        user().letGo();
        user().dragSlider("Most radius", 0);
        user().letGo();
        QVERIFY(user().sees("must not be above max-radius"));
        user().pickFromMenu("More for this step", "Reset settings");
        QVERIFY(user().sees("3 circles") && user().waitForResult());
        QVERIFY(!user().shows("must not be above") && !user().shows("not a PNG"));
    }

    void aBadFileInAFolderIsShownAndCanBeSkipped()
    {
        scratch().write("1.png", QByteArray());
        scratch().write("2.png", threeDroplets());
        user().drop(scratch().folder().toStdString());
        QVERIFY(user().sees("1.png\": the file is empty"));
        user().click("Next frame");
        QVERIFY(user().waitForResult() && !user().shows("the file is empty"));
        user().exportAs("Filtered pixels", scratch().path("out.tif"), [&] {
            user().choose("Frames", "All 2 frames");
            QTest::keyClick(&user().find<QAbstractButton>("Skip frames that cannot be read"), Qt::Key_Space);
        });
        QVERIFY(user().shows("Frames left out of exports: 1"));
        VERIFY_CONTAINS(user().find<QAbstractItemView>("Details").model()->index(0, 0).data().toString(), "1.png");
        QCOMPARE(relativeError(scratch().readPicture("out.tif"), threeDroplets()), 0);
    }

    void aSampleAndAFolderOpenFromTheEmptyWindow()
    {
        QVERIFY(user().shows("Drop a picture"));
        user().click("Droplets");
        QVERIFY(user().sees("150 circles"));
        for (const char* name : {"1.png", "2.png"})
            scratch().write(name, threeDroplets());
        user().drop(scratch().folder().toStdString());
        QVERIFY(user().sees("3 circles") && user().sees("0 / 1"));
        user().press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(user().sees("Drop a picture"));
    }

    void aDamagedSampleIsDrawnAgain()
    {
        const Sample& sample = findSample("fibres");
        cacheIfSample(sample.cachePath());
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
