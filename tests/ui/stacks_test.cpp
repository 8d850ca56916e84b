#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/instrument_files.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/ui/fixture.h"
#include "ui/controllers/preview.h"
#include "ui/panels/viewer/image_view.h"
#include "ui/panels/viewer/projection_pane.h"
#include "ui/render/annotate.h"

#include <QComboBox>
#include <QDir>
#include <QSignalSpy>

namespace ocellus::test {
namespace {

/// Each voxel's value encodes its position.
std::vector<Image> numberedStack()
{
    std::vector<Image> stack(20);
    for (int z = 0; z < std::ssize(stack); ++z)
        stack[z] =
            generateImage({40, 30}, SampleType::UInt16, [z](int x, int y, int) { return 2000 * z + 50 * y + x; });
    return stack;
}

class StacksTest : public WindowFixture {
    Q_OBJECT

    const runtime::VolumeViewResult& views() const { return preview().volume.value(); }

private Q_SLOTS:
    void stackIsBrowsedRotatedAndSaved()
    {
        user().drop(tempDir().write("stack.tif", numberedStack()));
        user().addStep("Volume");
        QVERIFY(user().waitForText("40×30×20 uint16") && user().waitForResult());
        QVERIFY(views().view.crosshair == ops::Voxel({20, 15, 10}));

        auto& xz = user().find<panels::SlicePane>("XZ");
        QTest::mouseClick(&xz, Qt::LeftButton, {}, xz.positionOf({7, 0, 3}).toPoint());
        user().scroll(xz, xz.positionOf({7, 0, 3}).toPoint(), -2);
        QVERIFY(user().waitForResult() && user().hasText("3 / 19"));
        QVERIFY(views().view.crosshair == ops::Voxel({7, 17, 3}));
        auto& zy = user().find<panels::SlicePane>("YZ");
        user().hover(zy, zy.positionOf({0, 4, 9}).toPoint());
        QVERIFY(user().waitForText("x 7   y 4   z 9   value 18207"));

        const Image before = views().panes.back();
        const double yaw = views().view.rotation.yaw;
        user().drag(user().find<panels::ProjectionPane>("Projection"), {40, 40}, {120, 40});
        user().releaseMouse();
        QVERIFY(user().waitForResult());
        QCOMPARE(views().view.rotation.yaw, yaw + 40);
        QVERIFY(!std::ranges::equal(views().panes.back().bytes(), before.bytes()) && !views().view.isCoarse);

        user().exportAs("Filtered pixels", tempDir().path("out.npy"));
        QCOMPARE(relativeError(tempDir().readImage("out.npy", 19), numberedStack().back()), 0);

        user().addStep("Project");
        QVERIFY(user().waitForResult() && !preview().volume);
        user().choose("Method", "Min");
        QVERIFY(user().waitForResult());
        QCOMPARE(relativeError(preview().result.image, numberedStack().front()), 0);
    }

    void dicomFolderIsDroppedAndSavedAsZarr()
    {
        QVERIFY(QDir(tempDir().folder()).mkdir("scan"));
        for (const int z : {2, 0, 1})
            tempDir().write(QString("scan/%1").arg(5 - z),
                            DicomBuilder(static_cast<qint16>(10 + z)).placeAt(z).bytes());
        user().drop(tempDir().path("scan"));
        QVERIFY(user().waitForResult());
        QCOMPARE(preview().result.image.at(0, 0), 10);
        user().exportAs("Filtered pixels", tempDir().path("out.zarr"), [&] { user().choose("Frames", "All 3"); });

        user().drop(tempDir().path("out.zarr"));
        QTRY_VERIFY_WITH_TIMEOUT(
            controllers().previews.preview() && preview().result.frame.source.ends_with("out.zarr"), timeoutMs);
        QVERIFY(workspace().frameCount() == 3 && preview().result.frame.pixelSize == PixelSize({500, 250, 1000}));
    }

    void detectionsInSliceCanBeHoveredAndSelected()
    {
        user().drop(tempDir().write("stack.tif", std::vector(3, threeDroplets())));
        for (const char* step : {"Volume", "Circles"})
            user().addStep(step);
        QVERIFY(user().waitForResult() && preview().volume);
        const Circle last = shapesIn<Circle>(preview().result.detections).at(2);
        auto& xy = user().find<panels::SlicePane>("XY");
        const QPoint centre = xy.positionOf({qRound(last.x), qRound(last.y), 0}).toPoint();
        user().hover(xy, centre);
        QCOMPARE(workspace().selectionModel().hovered().value().index, 2);
        QSignalSpy previews(&user().window().controllers().previews, &controllers::PreviewController::previewChanged);
        user().clickAt(xy, centre);
        QVERIFY(previews.wait(60'000));
        QCOMPARE(workspace().selectionModel().selection().indices, std::vector{2});
    }

    void slowStepShowsRegionBeforeWholeVolume()
    {
        const Image slice = randomImage({250, 250}, SampleType::UInt8);
        user().drop(tempDir().write("stack.tif", std::vector(2, slice)));
        user().addStep("Volume");
        QVERIFY(user().waitForResult());
        std::vector<Image> shown;
        const QObject context;
        connect(&controllers().previews, &controllers::PreviewController::previewChanged, &context,
                [&] { shown.push_back(preview().result.image); });
        workspace().setPipeline(pipelineOf("volume | deconvolve method=wiener sigma-z=0.1"));
        QVERIFY(user().waitForResult());

        const auto isChanged = [&](const Image& image, int start) {
            const Box part = Box::of({16, 16}).translated(start, start);
            return relativeError(image.cropped(part), slice.cropped(part)) > 0;
        };
        QVERIFY(std::ranges::any_of(shown,
                                    [&](const Image& image) { return isChanged(image, 120) && !isChanged(image, 0); }));
        QVERIFY(isChanged(shown.back(), 0));
    }

    void volumeSkipsAndReportsBadFile()
    {
        for (const char* name : {"1.png", "3.png"})
            tempDir().write(name, numberedStack().front());
        tempDir().write("2.png", QByteArray());
        user().drop(tempDir().folder().toStdString());
        user().addStep("Volume");
        QVERIFY(user().waitForText("40×30×2 ") && user().waitForText("Frames skipped in the volume: 1"));
    }

    void channelsAreShownAsOneComposite()
    {
        const auto spots = [](int x, int y, int channel) {
            return std::hypot(x - 20 - 24 * channel, y - 24) < 10 ? 900 : 100;
        };
        user().drop(tempDir().write("two.tif", generateImage({64, 48, 2}, SampleType::UInt16, spots)));
        QVERIFY(user().waitForResult());
        const auto colourAt = [this](int x) {
            return render::paintPlain(preview().result, workspace().appearance()).pixel(x, 24);
        };
        QCOMPARE(QList({colourAt(20), colourAt(44)}), QList({qRgb(0, 255, 0), qRgb(255, 0, 255)}));

        user().press(Qt::Key_3, Qt::AltModifier);
        user().click("Channel 0");
        user().pickFromMenu("Colour of channel 1", "White");
        user().dragSlider("White point of channel 1", 1);
        user().releaseMouse();
        QCOMPARE(QList({colourAt(20), colourAt(44)}), QList({qRgb(0, 0, 0), qRgb(128, 128, 128)}));

        auto& view = user().find<panels::ImageView>("Image");
        user().hover(view, view.viewTransform().toDevice(44, 24).toPoint());
        QVERIFY(user().waitForText("c0 100   c1 900"));
    }

    void hyperstackOffersItsChannelsAndTimes()
    {
        user().drop(tempDir().writeNumberedPages("h.tif", 12, "ImageJ=1\nchannels=2\nslices=3\nframes=2\n"));
        QVERIFY(user().waitForText("0 / 2"));
        user().click("Next frame");
        for (const char* slider : {"Channel", "Time point"}) {
            user().dragSlider(slider, 1);
            user().releaseMouse();
        }
        QTRY_COMPARE_WITH_TIMEOUT(user().waitForResult() ? preview().result.image.at(0, 0) : 0, 9, timeoutMs);
        user().exportAs("Filtered pixels", tempDir().path("out.tif"), [&] { user().choose("Frames", "All 3"); });
        QCOMPARE(tempDir().readImage("out.tif", 2).at(0, 0), 11);
    }

    void memoryLimitTilesThePreviewAndIsRemembered()
    {
        const Image image = randomImage({400, 300}, SampleType::UInt8);
        user().drop(tempDir().write("a.png", image));
        user().addStep("Gaussian blur");
        QVERIFY(user().waitForText("needs 1.1 MB of"));
        user().press(Qt::Key_4, Qt::AltModifier);
        auto& limit = user().find<QComboBox>("Memory limit");
        QTest::keyClick(&limit, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&limit, "300 KB");
        QTest::keyClick(&limit, Qt::Key_Return);
        QVERIFY(user().waitForText("so frames are cut into tiles") && user().waitForResult());
        QCOMPARE_LT(relativeError(preview().result.image, runReference(stepOf("gaussian"), image).image), 1e-5);
        QCOMPARE_LE(controllers().devices.heldBytes(), 300'000U);

        restart();
        QCOMPARE(controllers().devices.memoryLimit(), 300'000U);
    }

    void contrastFollowsTheLastStepsVolume()
    {
        controllers::VolumePreviewBuilder builder;
        const auto whiteOf = [&](int gain, bool isComplete) {
            const Image pane = generateImage({11, 4}, SampleType::Float32, [=](int x, int, int) { return gain * x; });
            const runtime::VolumeViewResult views{.loadedSlices = 4, .panes = {pane, pane, pane, pane}};
            return builder.make(views, 1, isComplete)->after->intensityStats.stretchedRange.white;
        };
        QCOMPARE(whiteOf(1, false), 10.0F);
        QCOMPARE(whiteOf(300, true), 3000.0F);
    }
};

OCELLUS_SUITE(stacks, StacksTest);

} // namespace
} // namespace ocellus::test

#include "stacks_test.moc"
