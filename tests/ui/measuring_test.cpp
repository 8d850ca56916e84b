#include "engine/analysis/regions.h"
#include "engine/diagnostics/samples/scenes.h"
#include "tests/support/csv_table.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/tables.h"
#include "tests/ui/fixture.h"
#include "ui/panels/measure/chart.h"
#include "ui/panels/viewer/image_view.h"

#include <QApplication>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QProcess>
#include <QScrollArea>
#include <QSignalSpy>
#include <QTableView>

namespace ocellus::test {
namespace {

/// Four moving droplets, a large static one, and one at the bottom that is of no interest.
std::vector<Circle> dropletsIn(int frame)
{
    const auto drift = 3 * static_cast<float>(frame);
    return {{30 + drift, 30, 10},   {90 + drift, 40, 14}, {40 + drift, 100, 12},
            {110 + drift, 105, 16}, {240, 70, 40},        {60, 180, 12}};
}

std::vector<Image> dropletVideo()
{
    std::vector<Image> clip(6);
    for (int frame = 0; frame < std::ssize(clip); ++frame)
        clip[frame] = samples::drawDroplets({300, 200, 3}, dropletsIn(frame), frame + 1);
    return clip;
}

class MeasuringTest : public WindowFixture {
    Q_OBJECT

    panels::ImageView& view() const { return user().find<panels::ImageView>("Image"); }
    std::vector<Circle> circles() const { return shapesIn<Circle>(preview().result.detections); }
    QPoint positionOf(Point point) const { return view().viewTransform().toDevice(point.x, point.y).toPoint(); }
    void clickOn(Point point) const { user().clickAt(view(), positionOf(point)); }

    void drag(Point from, Point to) const
    {
        user().drag(view(), positionOf(from), positionOf(to));
        user().releaseMouse();
    }

    /// Scrolls to the chart, lays it out and returns it.
    panels::Chart& chart(const QString& name) const
    {
        user().press(Qt::Key_2, Qt::AltModifier);
        auto& found = user().find<panels::Chart>(name);
        user().find<QScrollArea>("Measure").ensureWidgetVisible(&found);
        found.grab();
        return found;
    }

    void verifyResultsShow(const CsvTable& table) const
    {
        user().press(Qt::Key_1, Qt::AltModifier);
        const QAbstractItemModel& shown = *user().find<QTableView>("Detections").model();
        const std::map<int, const char*> columns{{5, "diameter_um"}, {7, "brightness"}, {8, "manual"}, {9, "track"}};
        for (int row = 0; row < shown.rowCount(); ++row) {
            for (const auto& [column, name] : columns)
                VERIFY_NEAR(shown.index(row, column).data().toDouble(), table.number(row, name), 0.006);
        }
    }

private Q_SLOTS:
    void fullWorkflowMatchesCommandLine()
    {
        user().drop(tempDir().write("clip.mp4", dropletVideo()));
        QVERIFY(user().waitForResult());

        user().click("Ruler");
        drag({50, 150}, {250, 150});
        SimulatedUser::enterText(user().find<QLineEdit>("Known length"), "100 µm");
        VERIFY_NEAR(workspace().measurementSettings().calibrations.at(0).micrometres, 0.5, 0.003);
        SimulatedUser::enterText(user().find<QLineEdit>("Pixel size"), "0,5");
        SimulatedUser::enterText(user().find<QLineEdit>("Frame rate (fps)"), "200");

        user().click("Rectangle");
        drag({5, 5}, {290, 155});
        user().click("Teach by example");
        clickOn({32, 28});
        clickOn({105, 110});
        QVERIFY(user().waitForResult());
        QCOMPARE(circles().size(), 4U);
        QCOMPARE(formatValue(workspace().pipeline().at(0).settings.given().at("polarity")), "bright");
        QCOMPARE(user().find<QDoubleSpinBox>("Min radius").text(), "3 µm");
        user().addStep("Track");
        QVERIFY(user().waitForText("4 circles, tracked over 6 frames") && user().hasText("13.0 ± 2.6 µm"));

        user().click("Correct by hand");
        clickOn({225, 60});
        VERIFY_NEAR(circles().back().radius, 40, 0.2);
        clickOn({40, 100});
        QTest::keyClick(&view(), Qt::Key_Delete);
        drag({90, 40}, {92, 44});
        drag({40, 30}, {44, 30});
        QCOMPARE(circles().size(), 4U);
        VERIFY_NEAR(circles().back().radius, 14, 0.6);
        user().press(Qt::Key_Z, Qt::ControlModifier);
        VERIFY_NEAR(circles().back().y, 44, 0.6);

        // Corrections survive a change of settings. The radius is typed in µm.
        user().type("Max radius", "14");
        QCOMPARE(formatValue(workspace().pipeline().at(0).settings.given().at("max-radius")), "14um");
        QVERIFY(user().waitForResult() && user().waitForText("5 circles, tracked over 6 frames"));
        QCOMPARE(std::ranges::count(columnIn<int>(preview().result.detections, "manual"), 1), 2);

        SimulatedUser::answerFileDialog(tempDir().path("job.ocellus"),
                                        [&] { user().press(Qt::Key_S, Qt::ControlModifier); });
        QTRY_VERIFY(tempDir().names().contains("job.ocellus"));
        user().exportAs("Detections", tempDir().path("window.csv"), [&] { user().choose("Frames", "All"); });
        user().exportAs("Summary", tempDir().path("window-summary.csv"));
        user().exportAs("Report", tempDir().path("window.pdf"));
        QCOMPARE(QProcess::execute(QCoreApplication::applicationDirPath() + "/ocellus-cli",
                                   {"run", "--quiet", "--workspace", tempDir().folder() + "/job.ocellus", "--results",
                                    tempDir().folder() + "/line.csv", "--summary",
                                    tempDir().folder() + "/line-summary.csv"}),
                 0);
        QCOMPARE(tempDir().read("line.csv"), tempDir().read("window.csv"));
        QCOMPARE(tempDir().read("line-summary.csv"), tempDir().read("window-summary.csv"));
        QVERIFY(tempDir().read("window.pdf").startsWith("%PDF"));

        // The results view shows the same table.
        const CsvTable table(tempDir().read("line.csv"));
        QCOMPARE(table.column("manual").count("1"), 2);
        QVERIFY(user().hasText(
            QString::number(CsvTable(tempDir().read("line-summary.csv")).number(0, "sauter"), 'f', 1) + " µm"));
        verifyResultsShow(table);
    }

    void ellipsesAreCorrectedByHandAndSaved()
    {
        const std::vector<Ellipse> truth{{60, 60, 36, 18, 30}, {170, 90, 40, 26, 120}};
        user().drop(tempDir().write("cells.png", samples::drawEllipses({240, 160}, truth, 1)));
        user().addStep("Ellipses");
        QVERIFY(user().waitForText("2 ellipses"));
        user().click("Chosen Max radius");
        user().type("Max radius", "28");
        QVERIFY(user().waitForText("1 ellipse") && user().waitForResult());
        const auto ellipses = [&] { return shapesIn<Ellipse>(preview().result.detections); };

        user().click("Correct by hand");
        clickOn({175, 85});
        QCOMPARE_LT(maxMatchError(ellipses(), truth), 0.3);
        drag({60, 60}, {66, 64});
        VERIFY_NEAR(ellipses().back().x, 66, 0.6);
        VERIFY_NEAR(ellipses().back().b, 18, 0.2);

        SimulatedUser::answerFileDialog(tempDir().path("job.ocellus"),
                                        [&] { user().press(Qt::Key_S, Qt::ControlModifier); });
        QTRY_VERIFY(tempDir().names().contains("job.ocellus"));
        const std::vector<Ellipse> corrected = ellipses();
        const std::string path = tempDir().path("job.ocellus");
        restart();
        user().drop(path);
        QVERIFY(user().waitForText("2 ellipses") && user().waitForResult());
        QCOMPARE_LT(maxMatchError(ellipses(), corrected), 1e-3);
    }

    void automaticValueIsShownAndOneClickFixesIt()
    {
        findThreeDroplets();
        QCOMPARE(user().find<QAbstractButton>("Chosen Max radius").text(), "80 px");
        user().click("Chosen Max radius");
        QCOMPARE(formatValue(workspace().pipeline().at(0).settings.given().at("max-radius")), "80");
        QCOMPARE(user().find<QDoubleSpinBox>("Max radius").value(), 80);
    }

    void driftIsPlottedAndAClickGoesToItsFrame()
    {
        std::vector<Image> stack(5);
        for (int i = 0; i < std::ssize(stack); ++i)
            stack[i] = samples::drawSpottedSpecimen({240, 200}, {100 + 6 * static_cast<float>(i), 100}, 1 + i);
        user().drop(tempDir().write("drift.tif", stack));
        user().addStep("Align");
        user().press(Qt::Key_2, Qt::AltModifier);
        QVERIFY(user().waitForResult() && user().waitForText("This frame had moved by"));
        QTRY_VERIFY_WITH_TIMEOUT(controllers().measurementScan.measured() &&
                                     controllers().measurementScan.measured()->drifts.size() == 5,
                                 timeoutMs);
        VERIFY_NEAR(controllers().measurementScan.measured()->drifts.back().x, 24, 0.7);
        const panels::Chart& drift = chart("Drift along x");
        user().clickAt(*drift.viewport(), drift.positionOf(3));
        QCOMPARE(workspace().frame(), 3);
    }

    void scoreLimitFiltersWithoutRerunAsOneUndoStep()
    {
        const std::vector<Circle> oneBehindAnother{{100, 80, 30}, {135, 80, 30}};
        user().drop(tempDir().write("two.png", samples::drawDroplets({240, 160}, oneBehindAnother, 1)));
        user().addStep("Circles");
        QVERIFY(user().waitForText("2 circles") && user().waitForResult());
        const panels::Chart& scores = chart("Scores");
        const QSignalSpy runs(&workspace(), &model::Workspace::resultInvalidated);
        user().drag(*scores.viewport(), scores.positionOf(0.4), scores.positionOf(0.86));
        QCOMPARE(circles().size(), 1U);
        user().releaseMouse();
        QVERIFY(runs.isEmpty());
        user().press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(circles().size(), 2U);

        // Dragging below the detector's min-score must lower that setting.
        user().drag(*scores.viewport(), scores.positionOf(0.4), scores.positionOf(0.3));
        user().releaseMouse();
        VERIFY_NEAR(std::get<double>(workspace().pipeline().at(0).settings.given().at("min-score")), 0.3, 0.011);
    }

    void histogramBarSelectsItsCircles()
    {
        findThreeDroplets();
        const panels::Chart& sizes = chart("Histogram of sizes");
        const analysis::Histogram bins = analysis::Histogram::of(
            analysis::sizesOf(*preview().result.detections.sized(), UnitScale::of(preview().result)));
        user().clickAt(*sizes.viewport(), sizes.positionOf(bins.end() - bins.width / 2));
        QCOMPARE(workspace().selectionModel().selection().indices.size(), 1U);
        VERIFY_NEAR(circles().at(workspace().selectionModel().selection().indices.front()).radius, 45, 0.2);
    }

    void regionsAreDrawnChangedAndRemoved()
    {
        findThreeDroplets();
        user().press(Qt::Key_Y);
        for (const Point corner : {Point{5, 5}, {120, 5}, {120, 150}, {5, 150}, {5, 5}})
            clickOn(corner);
        QVERIFY(user().waitForResult() && user().waitForText("2 circles"));
        QVERIFY(preview().result.image.shape() == Shape({240, 160, 3}));

        user().press(Qt::Key_E);
        user().press(Qt::Key_X);
        drag({20, 20}, {44, 44});
        QCOMPARE(circles().size(), 1U);
        drag({44, 44}, {26, 26});
        QVERIFY(analysis::boundsOf(workspace().measurementSettings().regions.at(1)).width() < 9 &&
                circles().size() == 2);
        QTest::keyClick(&view(), Qt::Key_Delete);
        drag({60, 5}, {178, 5});
        QVERIFY(user().waitForResult() && user().waitForText("1 circle"));
        VERIFY_NEAR(circles().front().x, 170, 0.2);
        user().press(Qt::Key_2, Qt::AltModifier);
        user().click("Remove region 1");
        QVERIFY(user().waitForText("3 circles"));
    }

    void regionDragSurvivesSecondButtonAndMarksUnsaved()
    {
        user().drop(tempDir().write("a.png", samples::drawDroplets({300, 200, 3}, dropletsIn(0), 1)));
        QVERIFY(user().waitForResult());
        user().press(Qt::Key_R);
        user().drag(view(), positionOf({20, 20}), positionOf({120, 90}));
        for (const QEvent::Type type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease}) {
            const Qt::MouseButtons held =
                type == QEvent::MouseButtonPress ? Qt::LeftButton | Qt::MiddleButton : Qt::LeftButton;
            QMouseEvent event(type, positionOf({120, 90}), QPointF(), Qt::MiddleButton, held, {});
            QApplication::sendEvent(&view(), &event);
        }
        user().releaseMouse();
        QCOMPARE(workspace().measurementSettings().regions.size(), 1);
        QVERIFY(user().window().documents().store().hasUnsavedWork());
        user().press(Qt::Key_2, Qt::AltModifier);
        user().click("Exclude on edges");
        QVERIFY(workspace().measurementSettings().excludesOnEdges);
    }

    void slurmJobIsExportedAsAScriptThatSubmitsIt()
    {
        findThreeDroplets();
        user().press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        user().find<QLineEdit>("Options for sbatch").setText("--gres=shard:1 --comment \"it's mine\"");
        user().find<QLineEdit>("Device memory per task").setText("2 cubits");
        user().click("Save the job…");
        QVERIFY(user().hasText("must be a size"));
        user().find<QLineEdit>("Device memory per task").setText("2G");
        SimulatedUser::answerFileDialog(tempDir().path("my job.sh"), [&] { user().click("Save the job…"); });

        QProcess script;
        script.setEnvironment(QProcess::systemEnvironment()
                              << "PATH=" + QCoreApplication::applicationDirPath() + ":/usr/bin:/bin");
        script.start(tempDir().folder() + "/my job.sh", QStringList{"--dry-run"});
        QVERIFY2(script.waitForFinished() && script.exitCode() == 0, script.readAllStandardError());
        const QString job = script.readAllStandardOutput();
        for (const char* part : {"--gres=shard:1 --comment \"it's mine\"", R"(--workspace "./my job.sh.ocellus")",
                                 "--memory 2097152K", R"(--summary="./my job-summary.csv")"})
            VERIFY_CONTAINS(job, part);
    }

    void wrongLengthIsExplainedAndChangesNothing()
    {
        findThreeDroplets();
        user().press(Qt::Key_2, Qt::AltModifier);
        SimulatedUser::enterText(user().find<QLineEdit>("Pixel size"), "<b>3</b> cubits");
        QVERIFY(user().hasText("\"<b>3</b> cubits\" is not a length") && !workspace().measurementSettings().pixelSize);
    }

    void failedRunShowsCause()
    {
        QDir(tempDir().folder()).mkdir("shots");
        tempDir().write("shots/1.png", threeDroplets());
        tempDir().write("shots/2.png", threeDroplets().cropped({0, 0, 40, 40}));
        user().drop(tempDir().path("shots"));
        workspace().setPipeline({stepOf("crop x=100"), stepOf("circles")});
        user().press(Qt::Key_2, Qt::AltModifier);
        QVERIFY(user().waitForText("Stopped after 1 of 2 frames.") && user().hasText("crop"));
    }
};

OCELLUS_SUITE(measuring, MeasuringTest);

} // namespace
} // namespace ocellus::test

#include "measuring_test.moc"
