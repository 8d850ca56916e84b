#include "engine/diagnostics/samples/scenes.h"
#include "tests/cli/fixture.h"
#include "tests/support/csv_table.h"
#include "tests/support/suite.h"
#include "tests/support/video_files.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <numbers>

namespace ocellus::test {
namespace {

class DetectorsTest : public CommandLineFixture {
    Q_OBJECT

    QJsonValue frameOf(const QString& name, int index) const
    {
        return QJsonDocument::fromJson(tempDir().read(name))["frames"][index];
    }

private Q_SLOTS:
    void ellipsesReachEveryExport()
    {
        std::vector<Image> clip(4);
        for (int i = 0; i < std::ssize(clip); ++i)
            clip[i] = samples::drawEllipses(
                {200, 120},
                std::vector<Ellipse>{{50 + 5 * static_cast<float>(i), 60, 30, 15, 40}, {150, 30, 16, 12, 0}}, i + 1);
        tempDir().write("cells.tif", clip);
        QCOMPARE(cli("run cells.tif --pixel-size 2um --frame-rate 10 --leave-out 130,10,40,40 --step ellipses --step "
                     "track --results r.csv "
                     "--summary s.csv --tracks t.csv --rois r.zip --overlay o{index}.svg --report r.pdf --quiet")
                     .report,
                 "exit 0: ");
        const CsvTable results(tempDir().read("r.csv"));
        QCOMPARE(results.column("track"), QStringList({"1", "1", "1", "1"}));
        VERIFY_NEAR(results.number(0, "a_um"), 60, 0.4);
        VERIFY_NEAR(results.number(0, "angle"), 40, 0.5);
        const CsvTable summary(tempDir().read("s.csv"));
        VERIFY_NEAR(summary.number(0, "mean"), 4 * std::sqrt(30 * 15), 0.4);
        VERIFY_NEAR(summary.number(0, "mean_aspect"), 2, 0.02);
        VERIFY_NEAR(summary.number(0, "mean_volume") / (4 * std::numbers::pi / 3 * 60 * 30 * 30), 1, 0.02);
        VERIFY_NEAR(summary.number(0, "mean_speed"), 100, 1);
        QCOMPARE(CsvTable(tempDir().read("t.csv")).size(), 1);
        QCOMPARE(tempDir().read("r.zip").count("Iout"), 4);
        VERIFY_CONTAINS(tempDir().read("o0.svg"), "<ellipse");
        QVERIFY(tempDir().read("r.pdf").startsWith("%PDF"));
    }

    void videoWithWidePixelsHasRoundObjects()
    {
        const Image frame = samples::drawEllipses({160, 120}, std::array{Ellipse::of({80, 60, 30}, 16.0 / 9)}, 1);
        QVERIFY(encode(tempDir(), {frame, frame}, "gray", "-vf setsar=16/9 -c:v ffv1 wide.mkv"));
        const CsvTable table(cli("run wide.mkv --step circles --quiet").output);
        QCOMPARE(table.size(), 2);
        VERIFY_NEAR(table.number(0, "radius"), 30, 0.15);
    }

    void automaticValuesAreStatedAndGiveTheSameResultWhenFixed()
    {
        const QString run = "run a.png --quiet --step canny %1 --out %2.npy --results %2.json";
        QCOMPARE(cli(run.arg("", "auto")).report, "exit 0: ");
        QStringList settings;
        for (const QJsonValueRef chosen : frameOf("auto.json", 0)["automatic"].toArray()) {
            QCOMPARE(chosen.toObject()["step"], 1);
            settings << chosen.toObject()["setting"].toString() + "=" +
                            QString::number(chosen.toObject()["value"].toDouble(), 'g', 9);
        }
        QCOMPARE(settings.size(), 2);
        QCOMPARE(cli(run.arg(settings.join(' '), "fixed")).report, "exit 0: ");
        QCOMPARE(tempDir().read("fixed.npy"), tempDir().read("auto.npy"));
        QVERIFY(frameOf("fixed.json", 0)["automatic"].isUndefined());
    }

    void motionIsStatedInTheFramesPixelsAndSurvivesMerging()
    {
        const Shape shape{240, 200};
        tempDir().write("drift.tif",
                        {samples::drawSpottedSpecimen(shape, {110, 100}, 1),
                         samples::drawSpottedSpecimen(shape, {122, 95}, 2), samples::drawDroplets(shape, {}, 1)});
        const QString run = "run drift.tif --quiet --step resize scale=0.5 --step align --step circles --results ";
        VERIFY_CONTAINS(cli(run + "whole.json").report, "exit 0: ");
        const QJsonValue motion = frameOf("whole.json", 1)["motion"];
        QVERIFY(motion["placed"].toBool() && frameOf("whole.json", 2)["motion"]["placed"] == false);
        VERIFY_NEAR(motion["matrix"][2].toDouble(), 12, 0.7);
        VERIFY_NEAR(motion["matrix"][5].toDouble(), -5, 0.7);

        cli(run + "0.json --shard 0/2");
        cli(run + "1.json --shard 1/2");
        QCOMPARE(cli("merge 0.json 1.json --results merged.json").report, "exit 0: ");
        QCOMPARE(framesIn("merged.json"), framesIn("whole.json"));
    }

    void linesComeOnlyFromInsideAPolygon()
    {
        // The second lies in the triangle's bounding box, but outside the triangle.
        tempDir().write(
            "two.png", samples::drawFibres({300, 300}, std::vector<Segment>{{150, 60, 150, 280}, {8, 120, 70, 10}}, 1));
        const QString step = " --quiet --step lines min-score=0.2";
        QCOMPARE(CsvTable(cli("run two.png" + step).output).size(), 2);
        const CsvTable inside(cli("run two.png --region polygon:150,0,299,299,0,299" + step).output);
        QCOMPARE(inside.size(), 1);
        VERIFY_NEAR(std::abs(inside.number(0, "rho")), 150, 0.5);
    }
};

OCELLUS_SUITE(detectors, DetectorsTest);

} // namespace
} // namespace ocellus::test

#include "detectors_test.moc"
