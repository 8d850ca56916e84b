#include "tests/support/files.h"
#include "tests/support/harness.h"
#include "tests/support/pictures.h"
#include "tests/support/suite.h"
#include "tests/ui/user.h"
#include "ui/viewer/projection_pane.h"

#include <QComboBox>
#include <QSettings>
#include <QTabBar>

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

class StacksTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Scratch> scratch_;
    std::unique_ptr<User> user_;

    const Preview& preview() const { return *user_->window().engine().preview(); }
    const Sight& sight() const { return preview().volume.value().sight; }

private Q_SLOTS:
    void init()
    {
        QSettings().clear();
        scratch_ = std::make_unique<Scratch>();
        user_ = std::make_unique<User>();
    }

    void cleanup()
    {
        user_.reset();
        QSettings().clear();
    }

    void aStackIsLookedThroughTurnedAndSaved()
    {
        user_->drop(scratch_->write("stack.tif", numberedStack()));
        user_->addStep("Volume");
        QVERIFY(user_->sees("40×30×20 uint16") && user_->waitForResult());
        QVERIFY(sight().view.crossing == Voxel({20, 15, 10}));

        auto& xz = user_->find<SectionPane>("XZ");
        QTest::mouseClick(&xz, Qt::LeftButton, {}, xz.placeOf({7, 0, 3}).toPoint());
        user_->scroll(xz, xz.placeOf({7, 0, 3}).toPoint(), -2);
        QVERIFY(user_->waitForResult() && user_->shows("3 / 19"));
        QVERIFY(sight().view.crossing == Voxel({7, 17, 3}));
        auto& zy = user_->find<SectionPane>("YZ");
        user_->hover(zy, zy.placeOf({0, 4, 9}).toPoint());
        QVERIFY(user_->sees("x 7   y 4   z 9   value 18207"));

        const QImage before = preview().volume->panes.back();
        const double yaw = sight().view.attitude.yaw;
        user_->drag(user_->find<ProjectionPane>("Projection"), {40, 40}, {120, 40});
        user_->letGo();
        QVERIFY(user_->waitForResult());
        QCOMPARE(sight().view.attitude.yaw, yaw + 40);
        QVERIFY(preview().volume->panes.back() != before && !sight().view.isRough);

        user_->exportAs("Filtered pixels", scratch_->path("out.npy"));
        QCOMPARE(relativeError(scratch_->readPicture("out.npy", 19), numberedStack().back()), 0);

        user_->addStep("Project");
        QVERIFY(user_->waitForResult() && !preview().volume);
        user_->choose("Method", "Min");
        QVERIFY(user_->waitForResult());
        QCOMPARE(relativeError(preview().picture, numberedStack().front()), 0);
    }

    void aVolumeLeavesOutAndNamesABadFile()
    {
        for (const char* name : {"1.png", "3.png"})
            scratch_->write(name, numberedStack().front());
        scratch_->write("2.png", QByteArray());
        user_->drop(scratch_->folder().toStdString());
        user_->addStep("Volume");
        QVERIFY(user_->sees("40×30×2 ") && user_->sees("Frames left out of the volume: 1"));
    }

    void aHyperstackOffersItsChannelsAndTimes()
    {
        user_->drop(scratch_->writeNumberedPages("h.tif", 12, "ImageJ=1\nchannels=2\nslices=3\nframes=2\n"));
        QVERIFY(user_->sees("0 / 2"));
        user_->click("Next frame");
        for (const char* slider : {"Channel", "Time point"}) {
            user_->dragSlider(slider, 1);
            user_->letGo();
        }
        QTRY_COMPARE_WITH_TIMEOUT(user_->waitForResult() ? preview().picture.at(0, 0) : 0, 9, patience);
        user_->exportAs("Filtered pixels", scratch_->path("out.tif"), [&] { user_->choose("Frames", "All 3"); });
        QCOMPARE(scratch_->readPicture("out.tif", 2).at(0, 0), 11);
    }

    void aMemoryLimitTilesThePreviewAndIsRemembered()
    {
        const Image picture = randomPicture({400, 300}, SampleType::UInt8);
        user_->drop(scratch_->write("a.png", picture));
        user_->addStep("Gaussian blur");
        QVERIFY(user_->sees("needs 1.1 MB of"));
        auto* tabs = user_->window().findChild<QTabBar*>();
        QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(1).center());
        auto& limit = user_->find<QComboBox>("Memory limit");
        QTest::keyClick(&limit, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&limit, "300 KB");
        QTest::keyClick(&limit, Qt::Key_Return);
        QVERIFY(user_->sees("so frames are cut into tiles") && user_->waitForResult());
        QCOMPARE_LT(relativeError(preview().picture, runReference(stepOf("gaussian"), picture).picture), 1e-5);
        QCOMPARE_LE(user_->window().engine().heldBytes(), 300'000U);

        user_ = std::make_unique<User>();
        QCOMPARE(user_->window().engine().memoryLimit(), 300'000U);
    }
};

OCELLUS_SUITE(stacks, StacksTest);

} // namespace
} // namespace ocellus::test

#include "stacks_test.moc"
