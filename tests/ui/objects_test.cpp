#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/ui/fixture.h"
#include "ui/panels/viewer/image_view.h"
#include "ui/panels/viewer/inlier_strip.h"

namespace ocellus::test {
namespace {

class ObjectsTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void pickedObjectIsFoundInFramesAndExported()
    {
        const Image scene = samples::drawDeadLeaves({240, 200}, 1);
        const Image other = samples::drawDeadLeaves({240, 200}, 2);
        user().drop(tempDir().write(
            "clip.tif", {scene, other, other, samples::renderView(scene, {240, 200}, {120, 100, 90}), other}));
        QVERIFY(user().waitForResult());
        user().click("Pick object");
        QVERIFY(user().waitForText("Drag a box"));
        auto& view = user().find<panels::ImageView>("Image");
        user().drag(view, view.viewTransform().toDevice(49.5, 29.5).toPoint(),
                    view.viewTransform().toDevice(189.5, 169.5).toPoint());
        user().releaseMouse();
        QVERIFY(user().waitForText("1 object") && !user().hasText("Drag a box"));
        QCOMPARE_LT(
            std::abs(shapesIn<Polygon>(controllers().previews.preview()->result.detections).front().vertices[0].x - 50),
            0.5);

        QTRY_VERIFY_WITH_TIMEOUT(controllers().objectScan.matches().back().has_value(), timeoutMs);
        QVERIFY(controllers().objectScan.matches()[3]->inliers > 10 && !controllers().objectScan.matches()[2]->isFound);
        auto& strip = user().find<panels::InlierStrip>("Inliers over time");
        QTest::mouseClick(&strip, Qt::LeftButton, {}, {qRound(strip.xOf(3)), 5});
        QVERIFY(user().waitForResult() && user().hasText("3 / 4"));
        QCOMPARE_LT(std::abs(columnIn(controllers().previews.preview()->result.detections, "angle").at(0) - 90), 1);

        const double left = view.viewTransform().origin.x();
        user().press(Qt::Key_M);
        QCOMPARE_GT(view.viewTransform().origin.x(), left + 100);

        user().exportAs("Object appearances", tempDir().path("when.csv"));
        VERIFY_CONTAINS(tempDir().read("when.csv"), "clip.tif,3,3,");
    }

    void imageDroppedOnStepBecomesItsReference()
    {
        const Image scene = samples::drawDeadLeaves({240, 200}, 1);
        user().drop(tempDir().write("scene.png", scene));
        user().addStep("Find an object");
        QVERIFY(user().waitForText("Drag a box") && user().waitForResult());
        user().drop(tempDir().write("part.png", scene.cropped({40, 20, 200, 180})),
                    &user().find<QAbstractButton>("Reference"));
        QVERIFY(user().waitForText("1 object") && !user().hasText("Drag a box"));
        QCOMPARE(workspace().sources().size(), 1U);
    }

    void failedSearchShowsCause()
    {
        const Image scene = samples::drawDeadLeaves({240, 200}, 1);
        QDir(tempDir().folder()).mkdir("shots");
        tempDir().write("shots/1.png", scene);
        tempDir().write("shots/2.png", scene.cropped({0, 0, 30, 30}));
        user().drop(tempDir().path("shots"));
        workspace().setPipeline({stepOf("crop x=40")});
        workspace().setReferenceImage(scene.cropped({60, 20, 200, 180}));
        QVERIFY(user().waitForText("The search stopped after 1 of 2 frames.") && user().hasText("crop"));
    }
};

OCELLUS_SUITE(objects, ObjectsTest);

} // namespace
} // namespace ocellus::test

#include "objects_test.moc"
