#include "engine/samples/scenes.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/viewer/appearance_strip.h"
#include "ui/viewer/image_view.h"

namespace ocellus::test {
namespace {

class ObjectsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> scratch_;
    std::unique_ptr<User> user_;

private Q_SLOTS:
    void init()
    {
        scratch_ = std::make_unique<Scratch>();
        user_ = std::make_unique<User>();
    }

    void cleanup() { user_.reset(); }

    void aBoxIsFoundThroughTheFramesAndItsTimesExported()
    {
        const Image scene = drawLeaves({240, 200}, 1);
        const Image other = drawLeaves({240, 200}, 2);
        user_->drop(
            scratch_->write("clip.tif", {scene, other, other, viewFrom(scene, {240, 200}, {120, 100, 90}), other}));
        QVERIFY(user_->waitForResult());
        user_->click("Pick object");
        QVERIFY(user_->sees("Drag a box"));
        auto& view = user_->find<ImageView>("Picture");
        user_->drag(view, view.placement().place(49.5, 29.5).toPoint(), view.placement().place(189.5, 169.5).toPoint());
        user_->letGo();
        QVERIFY(user_->sees("1 object") && !user_->shows("Drag a box"));
        const EngineBridge& engine = user_->window().engine();
        QCOMPARE_LT(std::abs(engine.preview()->findings.objects->front().corners[0].x - 50), 0.5);

        QTRY_VERIFY_WITH_TIMEOUT(engine.objectScan().inliers().back().has_value(), patience);
        QVERIFY(engine.objectScan().inliers()[3] > 10 && engine.objectScan().inliers()[2] == 0);
        auto& strip = user_->find<AppearanceStrip>("Inliers over time");
        QTest::mouseClick(&strip, Qt::LeftButton, {}, {qRound(strip.placeOf(3)), 5});
        QVERIFY(user_->waitForResult() && user_->shows("3 / 4"));
        QCOMPARE_LT(std::abs(engine.preview()->findings.objects->front().angle - 90), 1);

        const double left = view.placement().origin.x();
        user_->press(Qt::Key_M);
        QCOMPARE_GT(view.placement().origin.x(), left + 100);

        user_->exportAs("When the object appears", scratch_->path("when.csv"));
        VERIFY_CONTAINS(scratch_->read("when.csv"), "clip.tif,3,3,");
    }

    void aPictureDroppedOnTheStepBecomesItsReference()
    {
        const Image scene = drawLeaves({240, 200}, 1);
        user_->drop(scratch_->write("scene.png", scene));
        user_->addStep("Find an object");
        QVERIFY(user_->sees("Drag a box") && user_->waitForResult());
        user_->drop(scratch_->write("part.png", scene.cut({40, 20, 200, 180})),
                    &user_->find<QAbstractButton>("Reference"));
        QVERIFY(user_->sees("1 object") && !user_->shows("Drag a box"));
        QCOMPARE(user_->window().workspace().sources().size(), 1U);
    }
};

OCELLUS_SUITE(objects, ObjectsTest);

} // namespace
} // namespace ocellus::test

#include "objects_test.moc"
