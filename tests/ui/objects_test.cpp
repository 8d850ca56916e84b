#include "engine/samples/scenes.h"
#include "tests/support/harness.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/viewer/appearance_strip.h"
#include "ui/viewer/image_view.h"

namespace ocellus::test {
namespace {

class ObjectsTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void aBoxIsFoundThroughTheFramesAndItsTimesExported()
    {
        const Image scene = drawLeaves({240, 200}, 1);
        const Image other = drawLeaves({240, 200}, 2);
        user().drop(
            scratch().write("clip.tif", {scene, other, other, viewFrom(scene, {240, 200}, {120, 100, 90}), other}));
        QVERIFY(user().waitForResult());
        user().click("Pick object");
        QVERIFY(user().sees("Drag a box"));
        auto& view = user().find<ImageView>("Picture");
        user().drag(view, view.placement().place(49.5, 29.5).toPoint(), view.placement().place(189.5, 169.5).toPoint());
        user().letGo();
        QVERIFY(user().sees("1 object") && !user().shows("Drag a box"));
        QCOMPARE_LT(std::abs(engine().preview()->result.findings.objects->front().corners[0].x - 50), 0.5);

        QTRY_VERIFY_WITH_TIMEOUT(engine().objectScan().inliers().back().has_value(), patience);
        QVERIFY(engine().objectScan().inliers()[3] > 10 && engine().objectScan().inliers()[2] == 0);
        auto& strip = user().find<AppearanceStrip>("Inliers over time");
        QTest::mouseClick(&strip, Qt::LeftButton, {}, {qRound(strip.placeOf(3)), 5});
        QVERIFY(user().waitForResult() && user().shows("3 / 4"));
        QCOMPARE_LT(std::abs(engine().preview()->result.findings.objects->front().angle - 90), 1);

        const double left = view.placement().origin.x();
        user().press(Qt::Key_M);
        QCOMPARE_GT(view.placement().origin.x(), left + 100);

        user().exportAs("When the object appears", scratch().path("when.csv"));
        VERIFY_CONTAINS(scratch().read("when.csv"), "clip.tif,3,3,");
    }

    void aPictureDroppedOnTheStepBecomesItsReference()
    {
        const Image scene = drawLeaves({240, 200}, 1);
        user().drop(scratch().write("scene.png", scene));
        user().addStep("Find an object");
        QVERIFY(user().sees("Drag a box") && user().waitForResult());
        user().drop(scratch().write("part.png", scene.cut({40, 20, 200, 180})),
                    &user().find<QAbstractButton>("Reference"));
        QVERIFY(user().sees("1 object") && !user().shows("Drag a box"));
        QCOMPARE(workspace().sources().size(), 1U);
    }

    void aSearchThatStopsSaysWhy()
    {
        const Image scene = drawLeaves({240, 200}, 1);
        QDir(scratch().folder()).mkdir("shots");
        scratch().write("shots/1.png", scene);
        scratch().write("shots/2.png", scene.cut({0, 0, 30, 30}));
        user().drop(scratch().path("shots"));
        workspace().setPipeline({stepOf("crop x=40")});
        workspace().lookFor(scene.cut({60, 20, 200, 180}));
        QVERIFY(user().sees("The search stopped after 1 of 2 frames.") && user().shows("crop"));
    }
};

OCELLUS_SUITE(objects, ObjectsTest);

} // namespace
} // namespace ocellus::test

#include "objects_test.moc"
