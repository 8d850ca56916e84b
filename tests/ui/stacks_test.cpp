#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/viewer/projection_pane.h"

#include <QComboBox>
#include <QSignalSpy>

namespace ocellus::test {
namespace {

/// Each voxel's value tells its place.
std::vector<Image> numberedStack()
{
    std::vector<Image> stack(20);
    for (int z = 0; z < std::ssize(stack); ++z)
        stack[z] = pictureOf({40, 30}, SampleType::UInt16, [z](int x, int y, int) { return 2000 * z + 50 * y + x; });
    return stack;
}

class StacksTest : public WindowFixture {
    Q_OBJECT

    const Sight& sight() const { return preview().volume.value(); }

private Q_SLOTS:
    void aStackIsLookedThroughTurnedAndSaved()
    {
        user().drop(scratch().write("stack.tif", numberedStack()));
        user().addStep("Volume");
        QVERIFY(user().sees("40×30×20 uint16") && user().waitForResult());
        QVERIFY(sight().view.crossing == Voxel({20, 15, 10}));

        auto& xz = user().find<SectionPane>("XZ");
        QTest::mouseClick(&xz, Qt::LeftButton, {}, xz.placeOf({7, 0, 3}).toPoint());
        user().scroll(xz, xz.placeOf({7, 0, 3}).toPoint(), -2);
        QVERIFY(user().waitForResult() && user().shows("3 / 19"));
        QVERIFY(sight().view.crossing == Voxel({7, 17, 3}));
        auto& zy = user().find<SectionPane>("YZ");
        user().hover(zy, zy.placeOf({0, 4, 9}).toPoint());
        QVERIFY(user().sees("x 7   y 4   z 9   value 18207"));

        const Image before = sight().panes.back();
        const double yaw = sight().view.attitude.yaw;
        user().drag(user().find<ProjectionPane>("Projection"), {40, 40}, {120, 40});
        user().letGo();
        QVERIFY(user().waitForResult());
        QCOMPARE(sight().view.attitude.yaw, yaw + 40);
        QVERIFY(!std::ranges::equal(sight().panes.back().bytes(), before.bytes()) && !sight().view.isRough);

        user().exportAs("Filtered pixels", scratch().path("out.npy"));
        QCOMPARE(relativeError(scratch().readPicture("out.npy", 19), numberedStack().back()), 0);

        user().addStep("Project");
        QVERIFY(user().waitForResult() && !preview().volume);
        user().choose("Method", "Min");
        QVERIFY(user().waitForResult());
        QCOMPARE(relativeError(preview().result.picture, numberedStack().front()), 0);
    }

    void findingsInASectionCanBePointedAt()
    {
        user().drop(scratch().write("stack.tif", std::vector(3, threeDroplets())));
        for (const char* step : {"Volume", "Circles"})
            user().addStep(step);
        QVERIFY(user().waitForResult() && preview().volume);
        const Circle last = preview().result.findings.circles.value().at(2);
        auto& xy = user().find<SectionPane>("XY");
        const QPoint centre = xy.placeOf({qRound(last.x), qRound(last.y), 0}).toPoint();
        user().hover(xy, centre);
        QCOMPARE(workspace().focus().hovered().value().index, 2);
        QSignalSpy sights(&user().window().engine(), &EngineBridge::previewChanged);
        user().clickAt(xy, centre);
        QVERIFY(sights.wait(60'000));
        QCOMPARE(workspace().focus().selection().indices, std::vector{2});
    }

    void aVolumeLeavesOutAndNamesABadFile()
    {
        for (const char* name : {"1.png", "3.png"})
            scratch().write(name, numberedStack().front());
        scratch().write("2.png", QByteArray());
        user().drop(scratch().folder().toStdString());
        user().addStep("Volume");
        QVERIFY(user().sees("40×30×2 ") && user().sees("Frames left out of the volume: 1"));
    }

    void aHyperstackOffersItsChannelsAndTimes()
    {
        user().drop(scratch().writeNumberedPages("h.tif", 12, "ImageJ=1\nchannels=2\nslices=3\nframes=2\n"));
        QVERIFY(user().sees("0 / 2"));
        user().click("Next frame");
        for (const char* slider : {"Channel", "Time point"}) {
            user().dragSlider(slider, 1);
            user().letGo();
        }
        QTRY_COMPARE_WITH_TIMEOUT(user().waitForResult() ? preview().result.picture.at(0, 0) : 0, 9, patience);
        user().exportAs("Filtered pixels", scratch().path("out.tif"), [&] { user().choose("Frames", "All 3"); });
        QCOMPARE(scratch().readPicture("out.tif", 2).at(0, 0), 11);
    }

    void aMemoryLimitTilesThePreviewAndIsRemembered()
    {
        const Image picture = randomPicture({400, 300}, SampleType::UInt8);
        user().drop(scratch().write("a.png", picture));
        user().addStep("Gaussian blur");
        QVERIFY(user().sees("needs 1.1 MB of"));
        user().press(Qt::Key_4, Qt::AltModifier);
        auto& limit = user().find<QComboBox>("Memory limit");
        QTest::keyClick(&limit, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&limit, "300 KB");
        QTest::keyClick(&limit, Qt::Key_Return);
        QVERIFY(user().sees("so frames are cut into tiles") && user().waitForResult());
        QCOMPARE_LT(relativeError(preview().result.picture, runReference(stepOf("gaussian"), picture).picture), 1e-5);
        QCOMPARE_LE(engine().heldBytes(), 300'000U);

        restart();
        QCOMPARE(engine().memoryLimit(), 300'000U);
    }
};

OCELLUS_SUITE(stacks, StacksTest);

} // namespace
} // namespace ocellus::test

#include "stacks_test.moc"
