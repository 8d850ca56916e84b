#include "engine/samples/scenes.h"
#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/timeline/timeline_view.h"
#include "ui/viewer/image_view.h"

#include <QClipboard>
#include <QDialog>
#include <QLabel>
#include <QTableView>

namespace ocellus::test {
namespace {

Image threeDroplets()
{
    return drawDroplets({240, 160, 3}, std::vector<Circle>{{30, 30, 10}, {80, 100, 20}, {170, 80, 45}}, 1);
}

class WindowTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> scratch_;
    std::unique_ptr<User> user_;
    bool sawProgress_ = false;
    std::vector<int> shown_; ///< The frames, in the order that they reached the screen

    const Preview& preview() const { return *user_->window().engine().preview(); }

    /// A droplet moves two pixels a frame.
    std::string writeVideo(int frames) const
    {
        std::vector<Image> clip(frames);
        for (int n = 0; n < frames; ++n)
            clip[n] = drawDroplets({160, 96, 3}, std::vector<Circle>{{30 + 2 * static_cast<float>(n), 48, 18}}, n + 1);
        return scratch_->write("clip.mp4", clip);
    }

private Q_SLOTS:
    void init()
    {
        scratch_ = std::make_unique<Scratch>();
        user_ = std::make_unique<User>();
    }

    void cleanup() { user_.reset(); }

    void dropTuneWatchAndExport()
    {
        connect(&user_->window().engine(), &EngineBridge::compiling, &user_->window(),
                [&] { sawProgress_ |= user_->shows("Compiling kernels"); });
        user_->drop(scratch_->write("drops.png", threeDroplets()));
        user_->addStep("Circles");
        user_->addStep("Gaussian blur");
        QVERIFY(user_->window().workspace().pipeline().front() == stepOf("gaussian"));
        QVERIFY(user_->sees("3 circles"));
        QVERIFY(sawProgress_);
        const SpanStore& spans = user_->window().findChild<TimelineView*>()->store();
        for (const Lane lane : {Lane::Decode, Lane::Upload, Lane::Compute, Lane::Download})
            QTRY_VERIFY(spans.count(lane) > 0);

        // The findings change while the button is still down.
        const std::size_t kernelsBefore = spans.count(Lane::Compute);
        user_->dragSlider("Least radius", 0.23);
        QVERIFY(user_->sees("2 circles"));
        QTRY_VERIFY(spans.count(Lane::Compute) > kernelsBefore);
        user_->letGo();
        QCOMPARE(user_->find<QTableView>("Findings").model()->rowCount(), 2);

        user_->type("Sigma", "1,5");
        user_->exportAs("Filtered pixels", scratch_->path("out.tif"));
        const Image expected = runReference(stepOf("gaussian sigma=1.5"), threeDroplets()).picture;
        QCOMPARE_LT(relativeError(scratch_->readPicture("out.tif"), expected), 1e-5);

        user_->exportAs("Annotated picture", scratch_->path("out.png"));
        const Image annotated = scratch_->readPicture("out.png");
        QVERIFY(annotated.shape() == expected.shape());
        QVERIFY(annotated.at(100, 100, 0) > 200 && annotated.at(100, 100, 2) < 50);    // On a rim that was kept
        QCOMPARE_LE(std::abs(annotated.at(40, 30, 2) - expected.at(40, 30, 2)), 0.51); // On the one that was not
    }

    void aVideoPlaysPausesScrubsAndExports()
    {
        user_->drop(writeVideo(40));
        user_->addStep("Circles");
        QVERIFY(user_->sees("1 circle"));
        connect(&user_->window().engine(), &EngineBridge::previewChanged, &user_->window(),
                [&] { shown_.push_back(preview().frame); });
        user_->click("Play or pause");
        QTRY_VERIFY_WITH_TIMEOUT(shown_.size() >= 6, patience);
        user_->press(Qt::Key_Space);
        QVERIFY(user_->waitForResult());
        QVERIFY(std::ranges::equal(std::span(shown_).first(6), std::array{1, 2, 3, 4, 5, 6}));
        const std::size_t whenPaused = shown_.size();
        QTest::qWait(150);
        QCOMPARE(shown_.size(), whenPaused);

        user_->dragSlider("Frame", 1);
        user_->letGo();
        user_->press(Qt::Key_Comma);
        QVERIFY(user_->waitForResult());
        QCOMPARE(preview().frame, 38);
        QCOMPARE_LT(worstMiss(preview().findings.circles.value(), {{106, 48, 18}}), 0.5);

        user_->exportAs("Annotated video", scratch_->path("out.mp4"));
        const Image last = scratch_->readPicture("out.mp4", 39);
        QCOMPARE_GT(last.at(126, 48, 0), last.at(126, 48, 2) + 30);
    }

    void theDeviceCanChangeWhileAVideoPlays()
    {
        user_->drop(writeVideo(20));
        user_->addStep("Gradient magnitude");
        const EngineBridge& engine = user_->window().engine();
        QVERIFY(user_->waitForResult());
        if (engine.devices().size() < 2)
            QSKIP("Needs two devices, as CTest arranges");
        user_->click("Play or pause");
        const DeviceInfo other = engine.devices().at(engine.currentDevice()->index == 0 ? 1 : 0);
        user_->choose("Device", QString::fromStdString(other.name));
        QCOMPARE(engine.currentDevice()->index, other.index);
        QTRY_COMPARE_WITH_TIMEOUT(engine.heldBytes() > 0, true, patience);
        const int frame = preview().frame;
        QTRY_VERIFY_WITH_TIMEOUT(preview().frame != frame, patience);
        user_->exportAs("Findings", scratch_->path("out.json"));
        VERIFY_CONTAINS(scratch_->read("out.json"), QString::fromStdString(other.name));
    }

    void theViewZoomsAboutTheCursorPansAndReadsValues()
    {
        user_->drop(scratch_->write(
            "ramp.png", pictureOf({200, 100}, SampleType::UInt16, [](int x, int y, int) { return 200 * y + x; })));
        QVERIFY(user_->waitForResult());
        auto& view = user_->find<ImageView>("Picture");
        const Placement fitted = view.placement();
        const QPoint cursor = fitted.place(150, 30).toPoint();
        user_->hover(view, cursor);
        QVERIFY(user_->sees("x 150   y 30   value 6150"));

        user_->scroll(view, cursor, 4);
        QCOMPARE(view.placement().zoom, 2 * fitted.zoom);
        QVERIFY(user_->sees("x 150   y 30   value 6150"));
        const QPointF before = view.placement().origin;
        user_->drag(view, cursor, cursor + QPoint(-40, 25));
        user_->letGo();
        QCOMPARE(view.placement().origin, before + QPointF(-40, 25));
        user_->press(Qt::Key_0, Qt::ControlModifier);
        QCOMPARE(view.placement().area(), fitted.area());
    }

    void weightsCanBeTypedPastedAndTakenBack()
    {
        user_->drop(
            scratch_->write("flat.png", pictureOf({20, 20}, SampleType::UInt8, [](int, int, int) { return 10; })));
        user_->addStep("Convolve");
        user_->pickFromMenu("Weights", "Type in a grid…");
        auto& grid = user_->find<QTableView>("Weights grid");
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, grid.visualRect(grid.model()->index(1, 1)).center());
        QTest::keyClick(&grid, '9');
        QTest::keyClick(grid.focusWidget(), Qt::Key_Return);
        QTRY_COMPARE_WITH_TIMEOUT(user_->waitForResult() ? preview().picture.at(9, 9) : 0, 50, patience);

        QGuiApplication::clipboard()->setText("0,5\t1\r\n1\t0,5\r\n");
        user_->click("Paste");
        QVERIFY(user_->waitForResult());
        QCOMPARE(preview().picture.at(9, 9), 30);
        user_->click("Cancel");
        QVERIFY(user_->waitForResult());
        QCOMPARE(preview().picture.at(9, 9), 10);
    }

    void problemsShowInPlaceAndGoWhenMended()
    {
        user_->drop(scratch_->write("<b>notes.png", "not a picture"));
        QVERIFY(user_->sees("<b>notes.png\": it is not a PNG"));
        user_->drop(scratch_->write("drops.png", threeDroplets()));
        user_->addStep("Circles");
        user_->dragSlider("Least radius", 0.5);
        user_->letGo();
        user_->dragSlider("Most radius", 0);
        user_->letGo();
        QVERIFY(user_->sees("must not be above max-radius"));
        user_->pickFromMenu("Move, reset or remove this step", "Reset settings");
        QVERIFY(user_->sees("3 circles") && user_->waitForResult());
        QVERIFY(!user_->shows("must not be above") && !user_->shows("not a PNG"));
    }

    void aBadFileInAFolderIsShownAndCanBeSkipped()
    {
        scratch_->write("1.png", QByteArray());
        scratch_->write("2.png", threeDroplets());
        user_->drop(scratch_->folder().toStdString());
        QVERIFY(user_->sees("1.png\": the file is empty"));
        user_->click("Next frame");
        QVERIFY(user_->waitForResult() && !user_->shows("the file is empty"));
        user_->exportAs("Filtered pixels", scratch_->path("out.tif"), [&] {
            user_->choose("Frames", "All 2 frames");
            QTest::keyClick(&user_->find<QAbstractButton>("Skip frames that cannot be read"), Qt::Key_Space);
        });
        QVERIFY(user_->shows("Frames left out of exports: 1"));
        VERIFY_CONTAINS(user_->find<QAbstractItemView>("Details").model()->index(0, 0).data().toString(), "1.png");
        QCOMPARE(relativeError(scratch_->readPicture("out.tif"), threeDroplets()), 0);
    }

    void aSampleAndAFolderOpenFromTheEmptyWindow()
    {
        QVERIFY(user_->shows("Drop a picture"));
        user_->click("Droplets");
        QVERIFY(user_->sees("150 circles"));
        for (const char* name : {"1.png", "2.png"})
            scratch_->write(name, threeDroplets());
        user_->drop(scratch_->folder().toStdString());
        QVERIFY(user_->sees("3 circles") && user_->sees("0 / 1"));
        user_->press(Qt::Key_W, Qt::ControlModifier);
        user_->press(Qt::Key_W, Qt::ControlModifier);
        QVERIFY(user_->sees("Drop a picture"));
    }
};

OCELLUS_SUITE(window, WindowTest);

} // namespace
} // namespace ocellus::test

#include "window_test.moc"
