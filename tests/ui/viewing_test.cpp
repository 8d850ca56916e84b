#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/panels/display/histogram_view.h"
#include "ui/panels/viewer/image_view.h"

#include <QClipboard>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>

namespace ocellus::test {
namespace {

class ViewingTest : public WindowFixture {
    Q_OBJECT

    panels::ImageView& view() const { return user().find<panels::ImageView>("Image"); }

    /// The colour on screen at these frame coordinates.
    QRgb colourAt(double x, double y) const
    {
        return view().grab().toImage().pixel(view().viewTransform().toDevice(x, y).toPoint());
    }

    void dropRamp() const
    {
        user().drop(tempDir().write("ramp.png",
                                    generateImage({200, 100}, SampleType::UInt8, [](int x, int, int) { return x; })));
        QVERIFY(user().waitForResult());
    }

private Q_SLOTS:
    void blackAndWhitePointsAreDraggedAndTyped()
    {
        dropRamp();
        QCOMPARE(qGray(colourAt(100, 50)), 100);
        user().press(Qt::Key_3, Qt::AltModifier);
        auto& histogram = user().find<panels::HistogramView>("Histogram");
        user().drag(histogram, {qRound(histogram.xOf(255)), 40}, {qRound(histogram.xOf(150)), 40});
        user().releaseMouse();
        QCOMPARE_LE(std::abs(qGray(colourAt(100, 50)) - 170), 2);
        SimulatedUser::enterText(user().find<QLineEdit>("Black point"), "99,5");
        SimulatedUser::enterText(user().find<QLineEdit>("White point"), "5");
        QCOMPARE_LE(qGray(colourAt(100, 50)), 3);
        QCOMPARE(preview().result.image.at(100, 50), 100);

        user().exportAs("Annotated image", tempDir().path("out.png"));
        QCOMPARE(tempDir().readImage("out.png").at(160, 5), 255);
        QCOMPARE(workspace().history().count(), 3);
        user().press(Qt::Key_A);
        QCOMPARE(qGray(colourAt(199, 50)), 255);
    }

    void signedResultDefaultsToDivergingColourMap()
    {
        user().drop(tempDir().write("signs.tif", generateImage({90, 30}, SampleType::Float32,
                                                               [](int x, int, int) { return 5 * (x / 30 - 1); })));
        QVERIFY(user().waitForResult());
        QCOMPARE_GT(qBlue(colourAt(15, 15)), qRed(colourAt(15, 15)) + 30);
        QCOMPARE_LT(qGray(colourAt(45, 15)), 30);
        QCOMPARE_GT(qRed(colourAt(75, 15)), qBlue(colourAt(75, 15)) + 30);
        user().press(Qt::Key_3, Qt::AltModifier);
        user().choose("Colours", "Grey");
        QCOMPARE(colourAt(45, 15), qRgb(128, 128, 128));
    }

    void largeImageIsRightAtEveryZoom()
    {
        user().drop(tempDir().write("large.tif", generateImage({3001, 2003}, SampleType::UInt8, [](int x, int y, int) {
                                        return 20 * (x / 500) + 3 * (y / 500);
                                    })));
        QVERIFY(user().waitForResult());
        for (int turn = 0; turn < 9; ++turn) {
            QCOMPARE(qGray(colourAt(2750.2, 1750.2)), 109);
            user().scroll(view(), view().viewTransform().toDevice(2750, 1750).toPoint(), 3);
        }
        const QImage withGrid = view().grab().toImage();
        user().press(Qt::Key_G);
        QVERIFY(withGrid != view().grab().toImage() && view().grab().toImage().copy(0, 0, 99, 99).allGray());
    }

    void splitViewShowsInputBesideResult()
    {
        dropRamp();
        user().addStep("Invert");
        user().press(Qt::Key_B);
        QVERIFY(user().waitForResult());
        QCOMPARE(qGray(colourAt(40, 70)), 40);
        QCOMPARE(qGray(colourAt(150, 70)), 105);
        user().drag(view(), {qRound(view().dividerX()), 99}, view().viewTransform().toDevice(10, 50).toPoint());
        user().releaseMouse();
        QCOMPARE(qGray(colourAt(40, 70)), 215);
    }

    void layersAreHiddenAndRestyledOnScreenAndInExports()
    {
        findThreeDroplets();
        user().press(Qt::Key_3, Qt::AltModifier);
        user().pickFromMenu("Colour of Circles", "Black");
        user().type("Line width of Circles", "6");
        QCOMPARE(colourAt(215, 80), qRgb(0, 0, 0));
        user().exportAs("Overlay", tempDir().path("out.svg"));
        VERIFY_CONTAINS(tempDir().read("out.svg"), R"(stroke="#000000" stroke-width="6")");
        QTest::keyClick(&user().find<QAbstractButton>("Circles"), Qt::Key_Space);
        QCOMPARE_NE(colourAt(215, 80), qRgb(0, 0, 0));
    }

    void detectionAndItsRowHighlightEachOther()
    {
        findThreeDroplets();
        auto& table = user().find<QTableView>("Detections");
        const auto cell = [&](int row) { return table.model()->index(row, 3); };
        const QHeaderView& header = *table.horizontalHeader();
        user().clickAt(*header.viewport(), QPoint(header.sectionViewportPosition(3) + 20, 5));
        QCOMPARE(qRound(cell(0).data().toDouble()), 10);

        user().hover(view(), view().viewTransform().toDevice(80, 110).toPoint());
        QVERIFY(cell(1).data(Qt::BackgroundRole).isValid() && !cell(0).data(Qt::BackgroundRole).isValid());
        user().clickAt(view(), view().viewTransform().toDevice(170, 60));
        user().clickAt(view(), view().viewTransform().toDevice(30, 30), Qt::ControlModifier);
        QCOMPARE(table.selectionModel()->selectedRows(3), QModelIndexList({cell(0), cell(2)}));

        QCOMPARE_LT(qBlue(colourAt(100, 100)), 150);
        user().hover(*table.viewport(), table.visualRect(cell(1)).center());
        QCOMPARE_GT(qBlue(colourAt(100, 100)), 180);
        user().clickAt(*table.viewport(), table.visualRect(cell(1)).center());
        user().hover(view(), {2, 2});
        QVERIFY(qBlue(colourAt(100, 100)) > 180 && qBlue(colourAt(215, 80)) < 150);
        QTest::keyClick(&table, Qt::Key_C, Qt::ControlModifier);
        QVERIFY(QGuiApplication::clipboard()->text().startsWith("number\tx\ty\t"));
        QCOMPARE(QGuiApplication::clipboard()->text().count('\n'), 2);
    }

    void imageIsCopiedAndPasted()
    {
        QGuiApplication::clipboard()->setText("words");
        user().press(Qt::Key_V, Qt::ControlModifier);
        QVERIFY(user().waitForText("The clipboard holds no image"));
        findThreeDroplets();
        user().exportAs("Annotated image", tempDir().path("out.png"));
        user().press(Qt::Key_C, Qt::ControlModifier);
        QVERIFY(user().waitForText("Copied"));
        user().press(Qt::Key_V, Qt::ControlModifier);
        QTRY_COMPARE(workspace().currentRow(), 1);
        QVERIFY(user().waitForResult());
        QCOMPARE(relativeError(preview().result.image, tempDir().readImage("out.png")), 0);
    }
};

OCELLUS_SUITE(viewing, ViewingTest);

} // namespace
} // namespace ocellus::test

#include "viewing_test.moc"
