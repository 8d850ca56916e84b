#include "engine/diagnostics/samples/scenes.h"
#include "tests/cli/fixture.h"
#include "tests/support/csv_table.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QSvgRenderer>
#include <QtEndian>

namespace ocellus::test {
namespace {

/// A droplet of radius 12 that moves four pixels per frame, and a static one of radius 20.
Image twoDroplets(int frame)
{
    return samples::drawDroplets(
        {200, 120}, std::vector<Circle>{{30 + 4 * static_cast<float>(frame), 40, 12}, {150, 70, 20}}, frame + 1);
}

class MeasuringTest : public CommandLineFixture {
    Q_OBJECT

private Q_SLOTS:
    void resultsAndSettingsUsePhysicalUnits()
    {
        tempDir().write("two.png", twoDroplets(0));
        const CsvTable table(
            cli("run two.png --pixel-size 0,5mm --step resize scale=2 --step circles min-radius=8mm --quiet").output);
        QCOMPARE(table.size(), 1);
        VERIFY_NEAR(table.number(0, "radius"), 20, 0.1);
        VERIFY_NEAR(table.number(0, "x_mm"), 75, 0.1);
        VERIFY_NEAR(table.number(0, "diameter_mm"), 20, 0.1);
        VERIFY_NEAR(table.number(0, "area_mm2"), 314, 3);
        QCOMPARE(table.text(0, "manual"), "0");

        // The pixel size goes into a TIFF, and is then read from it.
        QCOMPARE(cli("run two.png --pixel-size 250nm --out two.tif --quiet").report, "exit 0: ");
        QCOMPARE(cli("run two.tif --step circles max-radius=4um --results r.json --quiet").report, "exit 0: ");
        const QJsonValue frame = QJsonDocument::fromJson(tempDir().read("r.json"))["frames"][0];
        QCOMPARE(frame["pixel-size"]["x"].toDouble(), 0.25);
        QCOMPARE(frame["circles"].toArray().size(), 1);
        VERIFY_NEAR(frame["circles"][0]["radius_um"].toDouble(), 3, 0.03);
    }

    void brightnessIsOfTheUnfilteredImage()
    {
        const double plain = CsvTable(cli("run a.png --step circles").output).number(0, "brightness");
        QCOMPARE_GT(plain, 100);
        VERIFY_NEAR(CsvTable(cli("run a.png --step invert --step circles").output).number(0, "brightness"), plain, 1);
    }

    void regionCropsProcessingButKeepsCoordinates()
    {
        tempDir().write("two.png", twoDroplets(0));
        QCOMPARE(cli("run two.png --region 110,30,80,85 --step circles --out part.npy --annotated all.png --results "
                     "r.csv --quiet")
                     .report,
                 "exit 0: ");
        QVERIFY(tempDir().readImage("part.npy").shape() == Shape({80, 85}));
        QVERIFY(tempDir().readImage("all.png").shape() == Shape({200, 120, 3}));
        const CsvTable table(tempDir().read("r.csv"));
        QCOMPARE(table.size(), 1);
        VERIFY_NEAR(table.number(0, "x"), 150, 0.1);
        VERIFY_NEAR(table.number(0, "y"), 70, 0.1);

        // Crop coordinates are still relative to the full frame.
        VERIFY_NEAR(
            CsvTable(cli("run two.png --region 110,30,80,85 --step crop x=100 --step circles").output).number(0, "x"),
            150, 0.1);
        VERIFY_NEAR(CsvTable(cli("run two.png --leave-out ellipse:140,60,20,20 --step circles").output).number(0, "x"),
                    30, 0.1);
        QCOMPARE(CsvTable(cli("run two.png --region 0,0,165,120 --step circles").output).size(), 2);
        QCOMPARE(CsvTable(cli("run two.png --region 0,0,165,120 --drop-cut --step circles").output).size(), 1);
    }

    void fullFrameStepsIgnoreRegion()
    {
        tempDir().write("two.png", twoDroplets(0));
        tempDir().write("flat.png", samples::drawDroplets({200, 120, 1}, {}, 2));
        for (const char* step : {"background flat=flat.png", "project axis=z"}) {
            const ProcessResult outcome =
                cli(QString("run two.png --region 110,30,80,85 --out all.npy --quiet --step ") + step);
            QCOMPARE(outcome.report, "exit 0: ");
            QVERIFY(tempDir().readImage("all.npy").shape().size() == Size({200, 120}));
        }
    }

    void folderIsTrackedAndSummarisedPerSource()
    {
        QDir(tempDir().folder()).mkdir("shots");
        for (int frame = 0; frame < 4; ++frame)
            tempDir().write(QString("shots/%1.png").arg(frame), twoDroplets(frame));
        tempDir().write("é.tif", {twoDroplets(4), twoDroplets(5)});
        QCOMPARE(cli("run shots é.tif --pixel-size 2um --frame-rate 100 --step circles --step track --results r.csv "
                     "--summary s.csv --tracks t.csv --csv-style semicolon --quiet")
                     .report,
                 "exit 0: ");
        QVERIFY(tempDir().read("s.csv").startsWith("\xEF\xBB\xBFsource;frames;"));
        const CsvTable summary(tempDir().read("s.csv"));
        const CsvTable tracks(tempDir().read("t.csv"));
        const CsvTable results(tempDir().read("r.csv"));
        QCOMPARE(summary.column("source"), QStringList({"shots", "é.tif", "(all)"}));
        QCOMPARE(summary.column("count"), QStringList({"2", "2", "4"}));
        VERIFY_NEAR(summary.number(0, "mean"), 64, 0.3);
        VERIFY_NEAR(summary.number(0, "mean_speed"), 400, 8);
        QCOMPARE(tracks.column("frames"), QStringList({"4", "4", "2", "2"}));
        QCOMPARE(results.text(6, "time"), "0,03");
        QCOMPARE(results.text(8, "time"), "0");
        VERIFY_NEAR(results.number(2, "speed_um_per_s") + results.number(3, "speed_um_per_s"), 800, 15);
    }

    void annotationsAreDrawnWithoutDisplay()
    {
        tempDir().write("two.tif", {twoDroplets(0), twoDroplets(1)});
        QCOMPARE(cli("run two.tif --pixel-size 2um --scale-bar --time-stamp --step circles --step track --annotated "
                     "a{index}.png --overlay o{index}.svg --report r.pdf --quiet",
                     {"QT_QPA_PLATFORM=xcb", "DISPLAY="})
                     .report,
                 "exit 0: ");
        QVERIFY(tempDir().read("r.pdf").startsWith("%PDF") && tempDir().read("r.pdf").contains("/Count 2"));
        QVERIFY(QSvgRenderer(tempDir().read("o1.svg")).elementExists("tracks"));
        VERIFY_CONTAINS(tempDir().read("o1.svg"), ">50 µm</text>");
        VERIFY_CONTAINS(tempDir().read("o1.svg"), ">Frame 1</text>");

        // 50 µm are 25 pixels.
        const QImage image(QString::fromStdString(tempDir().path("a1.png")));
        int white = 0;
        for (int x = 0; x < image.width(); ++x)
            white += qGray(image.pixel(x, 107)) > 128 ? 1 : 0;
        QCOMPARE(white, 25);
        VERIFY_CONTAINS(cli("run a.png --scale-bar --annotated b.png").report, "no pixel size");
    }

    void circlesBecomeOvalsForImageJ()
    {
        tempDir().write("two.png", twoDroplets(0));
        QCOMPARE(cli("run two.png --step circles min-radius=16 --rois r.zip --quiet").report, "exit 0: ");
        const QByteArray zip = tempDir().read("r.zip");
        QVERIFY(zip.startsWith("PK") && zip.contains("frame0-circle1.roi"));
        const QByteArray roi = zip.mid(zip.indexOf("Iout"));
        QCOMPARE(roi[6], 2);
        VERIFY_NEAR(qFromBigEndian<float>(roi.data() + 18), 130.5, 0.1);
        VERIFY_NEAR(qFromBigEndian<float>(roi.data() + 22), 50.5, 0.1);
        VERIFY_NEAR(qFromBigEndian<float>(roi.data() + 26), 40, 0.2);
    }

    void invalidMeasurementOptionsAreNamed()
    {
        for (const auto& [arguments, cause] : {std::pair("--pixel-size 3", "--pixel-size"),
                                               {"--frame-rate fast", "--frame-rate"},
                                               {"--region 1,2,3", "--region"},
                                               {"--region 900,900,5,5", "No region lies within"},
                                               {"--unit parsec", "--unit"},
                                               {"--score-limit 2", "0 to 1"},
                                               {"--csv-style tabs", "--csv-style"},
                                               {"--step track", "circles step"},
                                               {"--summary s.csv", "circles step"},
                                               {"--step circles --tracks t.csv", "track step"},
                                               {"--step circles --report r.txt", ".pdf"},
                                               {"--step circles min-radius=3um", "--pixel-size"}}) {
            const QString report = cli(QString("run a.png --quiet ") + arguments).report;
            VERIFY_CONTAINS(report, "exit 2: ");
            VERIFY_CONTAINS(report, cause);
        }
        QCOMPARE(tempDir().names(), QStringList{"a.png"});
    }
};

OCELLUS_SUITE(measuring, MeasuringTest);

} // namespace
} // namespace ocellus::test

#include "measuring_test.moc"
