#include "engine/document/workspace_file.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTreeWidget>

namespace ocellus::test {
namespace {

class LiveCameraTest : public WindowFixture {
    Q_OBJECT

    using State = controllers::CameraController::State;

    bool waitForWidth(int width) const
    {
        return QTest::qWaitFor(
            [&] { return controllers().previews.preview() && preview().result.frame.image.shape().width == width; },
            timeoutMs);
    }

    /// Opens the simulated camera through the dialog, and reads out a small region.
    void openCamera() const
    {
        user().press(Qt::Key_O, Qt::ControlModifier | Qt::AltModifier);
        auto& list = user().find<QTreeWidget>("Cameras");
        QTRY_VERIFY_WITH_TIMEOUT(list.topLevelItemCount() > 0, timeoutMs);
        QTreeWidgetItem* simulated = list.findItems("Fake_1", Qt::MatchExactly, 2).at(0);
        user().clickAt(*list.viewport(), list.visualItemRect(simulated).center());
        user().click("Open");
        QVERIFY(waitForWidth(512));
        SimulatedUser::enterText(user().find<QLineEdit>("Region"), "0,0,192,64");
        QVERIFY(waitForWidth(192));
    }

private Q_SLOTS:
    void initTestCase()
    {
        if (!OCELLUS_ARAVIS)
            QSKIP("This build has no Aravis");
    }

    void dropletsAreMeasuredAndTrackedLive()
    {
        openCamera();
        user().addStep("Circles");
        user().addStep("Track");
        QVERIFY(user().waitForText("tracked over"));
        QVERIFY(user().waitForText("px/s"));
        QTRY_VERIFY_WITH_TIMEOUT(!preview().result.measurements.trails.empty(), timeoutMs);
        QCOMPARE(user().find<QComboBox>("Statistics of").currentText(), "Last 10 s");
        const io::FrameCounts counts = controllers().previews.live().status().counts;
        QCOMPARE(counts.taken, preview().result.frame.index + 1);
        QCOMPARE(counts.dropped(), preview().result.frame.origin.droppedBefore);
    }

    void pausedFrameCanBeTuned()
    {
        openCamera();
        user().click("Pause");
        const double time = preview().result.frame.time;
        user().addStep("Circles");
        QTRY_VERIFY_WITH_TIMEOUT(preview().result.detections.sized(), timeoutMs);
        QCOMPARE_GE(preview().result.detections.sized()->size(), 2U);
        QCOMPARE(preview().result.frame.time, time);
        user().click("Start");
        QTRY_VERIFY_WITH_TIMEOUT(preview().result.frame.index > 0, timeoutMs);
    }

    void settingsReachTheCameraOrAreRefused()
    {
        openCamera();
        SimulatedUser::enterText(user().find<QLineEdit>("Exposure"), "5000 us");
        QTRY_COMPARE_WITH_TIMEOUT(preview().result.frame.image.at(0, 0), 102, timeoutMs);
        QCOMPARE(user().find<QLineEdit>("Exposure").text(), "5 ms");
        SimulatedUser::enterText(user().find<QLineEdit>("Gain"), "1000");
        QVERIFY(user().waitForText("its gain must be from 0 to"));
        QCOMPARE(user().find<QLineEdit>("Gain").text(), "0");
        user().choose("Pixel format", "Mono16");
        QTRY_VERIFY_WITH_TIMEOUT(preview().result.frame.image.type() == SampleType::UInt16, timeoutMs);
    }

    void recordingGoesOnBehindAnotherSource()
    {
        openCamera();
        SimulatedUser::answerFileDialog(tempDir().path("a.nut"), [this] { user().click("Record…"); });
        QVERIFY(!user().find<QLineEdit>("Region").isEnabled());
        user().drop(tempDir().write("drops.png", threeDroplets()));
        const std::int64_t before = controllers().cameras.recorder()->counts().taken;
        QTRY_VERIFY_WITH_TIMEOUT(controllers().cameras.recorder()->counts().taken > before + 2, timeoutMs);
        user().click("Stop recording");
        QVERIFY(user().waitForText("with none dropped"));
        QVERIFY(controllers().cameras.state() == State::Closed);
        user().click("Open the recording");
        QTRY_VERIFY_WITH_TIMEOUT(workspace().frameCount() > before + 2, timeoutMs);
    }

    void workspaceDoesNotSwitchItsCameraOn()
    {
        const std::string file = tempDir().write("camera:a.png", threeDroplets());
        document::saveWorkspace({.sources = {{"camera:Fake_1"}, {file}}}, tempDir().path("w.ocellus"));
        user().drop(tempDir().path("w.ocellus"));
        QVERIFY(user().waitForText("The camera is off"));
        QVERIFY(controllers().cameras.state() == State::Closed);
        QCOMPARE(workspace().sources().at(1).input().path, file);
        user().click("Start");
        QVERIFY(waitForWidth(512));
        user().press(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(user().waitForText("ocellus-cli run camera:Fake_1 --out ./Fake_1-filtered.tif"));
    }

    void missingCameraIsNamed()
    {
        workspace().open({"camera:nothing"});
        QVERIFY(user().waitForText("there is no such camera"));
        QVERIFY(user().find<QAbstractButton>("Start").isEnabled());
    }
};

OCELLUS_SUITE(cameras, LiveCameraTest);

} // namespace
} // namespace ocellus::test

#include "cameras_test.moc"
