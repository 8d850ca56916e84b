#include "engine/document/workspace_file.h"
#include "tests/support/csv_table.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/ui/fixture.h"
#include "ui/panels/measure/plot_view.h"
#include "ui/panels/viewer/image_view.h"

#include <QComboBox>
#include <QDir>
#include <QHeaderView>
#include <QLineEdit>
#include <QScrollArea>
#include <QTableView>

namespace ocellus::test {
namespace {

/// Dark rectangles of 600, 1200 and 1800 px² on a bright background.
Image darkBoxes(int shift = 0)
{
    return generateImage({240, 160}, SampleType::UInt8, [shift](int x, int y, int) {
        const std::array boxes{QRect(20 + shift, 10, 30, 20), QRect(100, 50, 40, 30), QRect(160, 100, 60, 30)};
        return std::ranges::any_of(boxes, [=](const QRect& box) { return box.contains(x, y); }) ? 40 : 220;
    });
}

class ParticlesTest : public WindowFixture {
    Q_OBJECT

    panels::ImageView& view() const { return user().find<panels::ImageView>("Image"); }
    QPoint positionOf(Point point) const { return view().viewTransform().toDevice(point.x, point.y).toPoint(); }

    void drag(Point from, Point to) const
    {
        user().drag(view(), positionOf(from), positionOf(to));
        user().releaseMouse();
    }

    QList<std::size_t> areas() const
    {
        QList<std::size_t> all;
        for (const Mask& mask : preview().result.detections.tables.at(0).masks())
            all << mask.pixelCount();
        return all;
    }

    void findParticlesIn(const std::string& path) const
    {
        user().drop(path);
        user().addStep("Particles");
        user().waitForResult();
    }

    template <typename Control>
    Control& inMeasurePanel(const QString& name) const
    {
        user().press(Qt::Key_2, Qt::AltModifier);
        auto& found = user().find<Control>(name);
        user().find<QScrollArea>("Measure").ensureWidgetVisible(&found);
        found.grab();
        return found;
    }

private Q_SLOTS:
    void areSplitMergedAndDeletedByHand()
    {
        findParticlesIn(tempDir().write("boxes.png", darkBoxes()));
        QCOMPARE(areas(), QList<std::size_t>({600, 1200, 1800}));
        user().click("Split and merge");
        drag({179.5, 90}, {179.5, 140});
        QCOMPARE(areas(), QList<std::size_t>({600, 1200, 600, 1200}));
        drag({30, 20}, {120, 60});
        QCOMPARE(areas(), QList<std::size_t>({600, 1200, 1800}));
        user().clickAt(view(), positionOf({170, 110}));
        QTest::keyClick(&view(), Qt::Key_Delete);
        QCOMPARE(areas(), QList<std::size_t>({1200, 1800}));
        user().press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(areas().size(), 3);

        user().exportAs("Detections", tempDir().path("o.csv"));
        QCOMPARE(CsvTable(tempDir().read("o.csv")).numbers("mean"), QList<double>({40, 40, 40}));
        document::saveWorkspace(workspace().document(), tempDir().path("w.ocellus"));
        QVERIFY(document::loadWorkspace(ops::catalogue(), tempDir().path("w.ocellus")).measurementSettings ==
                workspace().measurementSettings());
    }

    void fixingTheLevelKeepsThePolarity()
    {
        findParticlesIn(tempDir().write("boxes.png", darkBoxes()));
        QCOMPARE(user().find<QComboBox>("Polarity").currentText(), "Auto: dark");
        user().click("Automatic Level");
        QVERIFY(user().waitForResult());
        QVERIFY(workspace().pipeline().at(0).settings.has("level"));
        QCOMPARE(areas(), QList<std::size_t>({600, 1200, 1800}));
    }

    void filtersAndThePlotNeedNoRun()
    {
        findParticlesIn(tempDir().write("boxes.png", darkBoxes()));
        const controllers::SharedPreview detected = controllers().previews.unmeasured();
        inMeasurePanel<QComboBox>("Filter by");
        user().choose("Filter by", "area");
        SimulatedUser::enterText(inMeasurePanel<QLineEdit>("Min"), "1000");
        QCOMPARE(areas(), QList<std::size_t>({1200, 1800}));

        user().choose("X axis", "area");
        user().choose("Y axis", "box_width");
        auto& plot = inMeasurePanel<panels::PlotView>("Scatter plot");
        user().clickAt(plot, plot.positionOf({1800, 60}));
        QCOMPARE(workspace().selectionModel().selection().indices, std::vector{1});
        user().click("Remove filter 1");
        QCOMPARE(areas().size(), 3);
        QCOMPARE(controllers().previews.unmeasured(), detected);
    }

    void aCountingLineAddsTracking()
    {
        std::vector<Image> frames(11);
        for (int frame = 0; frame < std::ssize(frames); ++frame)
            frames[frame] = darkBoxes(8 * frame);
        findParticlesIn(tempDir().write("moving.tif", frames));
        user().click("Counting line");
        drag({70, 2}, {70, 40});
        QVERIFY(user().waitForText("1 crossed, 0.100 a frame"));

        user().click("Rectangle");
        drag({19.5, 9.5}, {49.5, 29.5});
        QVERIFY(user().waitForText("1: 600 px², mean 40.00"));
        QTRY_VERIFY_WITH_TIMEOUT(controllers().regionScan.plots().hasSeveralFrames(), timeoutMs);
    }

    void foldersAreCompared()
    {
        for (const char* folder : {"control", "treated"})
            QDir().mkpath(QString::fromStdString(tempDir().path(folder)));
        for (const char* name : {"control/1.png", "control/2.png"})
            tempDir().write(name, darkBoxes());
        tempDir().write("treated/1.png", darkBoxes().cropped({0, 0, 240, 90}));
        user().drop(tempDir().path("control"));
        findParticlesIn(tempDir().path("treated"));
        user().press(Qt::Key_2, Qt::AltModifier);
        user().click("Group by folder");
        user().choose("Compare", "area");
        QVERIFY(user().waitForText("treated: 900 ± 424 px²"));
        QCOMPARE(controllers().groupScan.plots()->describeCounts(0), "n = 6 in 2 images");

        SimulatedUser::enterText(inMeasurePanel<QLineEdit>("This source's group"), "drug");
        QVERIFY(user().waitForText("drug: 900"));
        user().exportAs("Summary", tempDir().path("s.csv"));
        QCOMPARE(CsvTable(tempDir().read("s.csv")).column("group").mid(4), QStringList({"control", "drug"}));
    }

    void theImageHasRoomAndStaysInPlace()
    {
        findParticlesIn(tempDir().write("boxes.png", darkBoxes()));
        const QRect before(view().mapTo(&user().window(), QPoint()), view().size());
        QCOMPARE_GT(before.width() * before.height(), 0.38 * user().window().width() * user().window().height());
        Q_EMIT workspace().errorOccurred("A message");
        QVERIFY(user().waitForText("A message"));
        QCOMPARE(QRect(view().mapTo(&user().window(), QPoint()), view().size()), before);

        const auto& table = user().find<QTableView>("Detections");
        const int area = table.horizontalHeader()->logicalIndex(2);
        QCOMPARE(table.model()->headerData(area, Qt::Horizontal).toString(), "area");
        QCOMPARE_LT(table.columnViewportPosition(area) + table.columnWidth(area), table.viewport()->width());
    }
};

OCELLUS_SUITE(particles, ParticlesTest);

} // namespace
} // namespace ocellus::test

#include "particles_test.moc"
