#include "engine/diagnostics/samples/scenes.h"
#include "engine/ops/features/feature_finder.h"
#include "tests/cli/fixture.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/system.h"

#include <QDir>
#include <QImage>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>

namespace ocellus::test {
namespace {

class CommandLineTest : public CommandLineFixture {
    Q_OBJECT

private Q_SLOTS:
    void runsStepsInOrderWithWeightsFromAFile()
    {
        tempDir().write("double it.csv", "2");
        const ProcessResult outcome =
            cli(R"(run a.png --step convolve "weights=double it.csv" --step convolve "weights=[0 -3 0]" --out b.npy)");
        VERIFY_CONTAINS(outcome.report, "exit 0: Device: ");
        QVERIFY(outcome.output.isEmpty());
        QCOMPARE(relativeError(tempDir().readImage("b.npy"),
                               rescaled(tempDir().readImage("a.png"), -6, 0, SampleType::Float32)),
                 0);
    }

    void printedCsvEscapesFormulaLikeNames()
    {
        tempDir().write("=1+1,x.png", tempDir().read("a.png"));
        tempDir().write("p.json", R"({"format": "ocellus-pipeline", "version": 1, "steps": [{"op": "circles"}]})");
        const ProcessResult outcome = cli("run a.png =1+1,x.png --pipeline p.json --frames 1: --quiet");
        QCOMPARE(outcome.report, "exit 0: ");
        const QList<QByteArray> rows = outcome.output.trimmed().split('\n');
        QCOMPARE(rows.size(), 2);
        QCOMPARE(rows[0], "source,frame,time,kind,x,y,radius,rho,theta,x1,y1,x2,y2,size,angle,response,score,diameter,"
                          "area,brightness,manual");
        VERIFY_CONTAINS(rows[1], "\"'=1+1,x.png\",1,0,circle,");
    }

    void keepGoingNamesAndSkipsBadFiles()
    {
        tempDir().write("0 empty.png", QByteArray());
        tempDir().write("b cut.png", tempDir().read("a.png").left(900));
        tempDir().write("c.png", tempDir().read("a.png"));
        const QString report =
            cli("run . --step circles --results all.json --annotated {index}.jpg --keep-going --quiet").report;
        for (const char* part :
             {"exit 1: ", "0 empty.png\": the file is empty", "b cut.png\": the file is cut short", "2 of 4 frames"})
            VERIFY_CONTAINS(report, part);
        QCOMPARE(tempDir().names().filter(".jpg"), QStringList({"1.jpg", "3.jpg"}));
        const QJsonValue frames = QJsonDocument::fromJson(tempDir().read("all.json"))["frames"];
        QCOMPARE(frames.toArray().size(), 2);
        QCOMPARE(frames[1]["index"].toInt(), 3);
    }

    void hyperstackVolumeNeedsOneTimePoint()
    {
        tempDir().writeNumberedPages("h.tif", 12, "ImageJ=1\nchannels=2\nslices=3\nframes=2\n");
        QCOMPARE(QJsonDocument::fromJson(cli("info h.tif --json").output)["hyperstack"]["slices"].toInt(), 3);
        VERIFY_CONTAINS(cli("run h.tif --step volume").report, "Choose one with --time");
        VERIFY_CONTAINS(cli("run h.tif --time 1 --step project method=sum --out both.tif").report, "exit 0");
        QCOMPARE(tempDir().readImage("both.tif").at(0, 0, 0), 6 + 8 + 10);
        QCOMPARE(tempDir().readImage("both.tif").at(0, 0, 1), 7 + 9 + 11);
        VERIFY_CONTAINS(cli("run h.tif --channel 1 --time 1 --step project method=sum --out p.png --memory 1M").report,
                        "may take 1.0 MB");
        QCOMPARE(tempDir().readImage("p.png").at(0, 0), 7 + 9 + 11);
    }

    void objectsAndTheirAppearancesAreWritten()
    {
        const Image scene = samples::drawDeadLeaves({240, 200}, 1);
        tempDir().write("part.png", scene.cropped({40, 20, 200, 180}));
        tempDir().write("b.png", scene);
        const QString run = "run a.png b.png b.png a.png b.png --step match reference=part.png steep-views=false ";
        VERIFY_CONTAINS(cli(run + "--results r.json --appearances when.csv").report, "exit 0");
        const QJsonValue object = QJsonDocument::fromJson(tempDir().read("r.json"))["frames"][1]["objects"][0];
        QVERIFY(std::abs(object["homography"][2].toDouble() - 40) < 0.3 &&
                std::abs(object["corners"][2][1].toDouble() - 179) < 0.3);
        const QList<QByteArray> intervals = tempDir().read("when.csv").trimmed().split('\n');
        QVERIFY(intervals.size() == 3 && intervals[1].startsWith("b.png,1,2,") &&
                intervals[2].startsWith("b.png,4,4,"));

        const QList<QByteArray> rows = cli(run + "--step circles --frames :2").output.trimmed().split('\n');
        const auto match = std::ranges::find_if(rows, [](const QByteArray& row) { return row.contains(",object,"); });
        QVERIFY(match != rows.end());
        QCOMPARE(qRound(match->split(',').at(rows[0].split(',').indexOf("x3")).toDouble()), 199);
        QVERIFY(std::ranges::all_of(rows, [&](const QByteArray& row) { return row.count(',') == rows[0].count(','); }));
        VERIFY_CONTAINS(cli("run a.png --appearances when.csv").report, "needs a match step");
    }

    void volumeIsSavedWithItsScale()
    {
        VERIFY_CONTAINS(cli("sample embryo").report, "exit 0");
        const auto sizeAfter = [this](const QString& steps) {
            cli("run embryo.tif --frames 50:54 --out out.tif " + steps);
            const QJsonValue size = QJsonDocument::fromJson(cli("info out.tif --json").output)["pixel-size"];
            return QList{size["x"].toDouble(), size["y"].toDouble(), size["z"].toDouble()};
        };
        QCOMPARE(sizeAfter("--step resize --step gaussian-3d"), QList({0.8, 0.8, 1.0}));
        QCOMPARE(sizeAfter("--step resize --step project"), QList({0.8, 0.8, 0.0}));
        QCOMPARE(sizeAfter("--step resize --step project axis=x"), QList({0.8, 1.0, 0.0}));
    }

    void volumeNeedsMatchingSlices()
    {
        tempDir().write("b.png", QByteArray());
        tempDir().write("c.png", tempDir().read("a.png"));
        VERIFY_CONTAINS(cli("run . --step circles --step project --keep-going --results r.json").report,
                        "1 of 3 frames");
        QCOMPARE(QJsonDocument::fromJson(tempDir().read("r.json"))["frames"][0]["circles"].toArray().size(), 2);
        tempDir().write("b.png", randomImage({5, 4}, SampleType::UInt8));
        VERIFY_CONTAINS(cli("run . --step volume").report, "b.png\", is 5×4 uint8, and those before it are 90×70");
    }

    void failuresHaveTheirExitCodes_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("code");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* arguments, int code, const char* message) {
            QTest::newRow(arguments) << arguments << code << message;
        };
        row("run absent.png", 1, "\"absent.png\": No such file");
        row("run a.png --out nowhere/b.npy", 1, "\"nowhere/b.npy\": its folder does not exist");
        row("run a.png --step convolve weights=absent.csv", 1, "absent.csv");
        row("run a.png --step convolve weights=a.png", 2, "weights must be text");
        row("run a.png --device abacus --step convolve weights=a.png", 2, "weights must be text");
        row("run a.png --device abacus --step deconvolve psf=absent.tif", 1, "absent.tif");
        row("run a.png --step gaussian sigm=2", 2, "Did you mean \"sigma\"?");
        row("run a.png --out a.png", 2, "is an input");
        row("run a.png --frames 3:4", 2, "--frames must lie within 0:1");
        row("run a.png --frames one", 2, "--frames must be A:B");
        row("run a.png --result b.csv", 2, "Did you mean \"--results\"?");
        row("run a.png --memory 512", 2, "--memory must be a size");
        row("run a.png --step features --memory 64K", 2, "even in tiles, this needs");
        row("run a.png --channel 1", 2, "not a hyperstack");
        row("run", 2, "needs an image");
        row("rnu", 2, "There is no command \"rnu\"");
        row("bench cany", 2, "Did you mean \"canny\"?");
        row("run a.png --device abacus", 3, "No OpenCL device matches \"abacus\"");
        row("run a.png --device cpu --require-gpu", 3, "OpenCL");
    }

    void failuresHaveTheirExitCodes()
    {
        QFETCH(const QString, arguments);
        QFETCH(const int, code);
        QFETCH(const QString, message);
        const QString report = cli(arguments).report;
        VERIFY_CONTAINS(report, QString("exit %1: ").arg(code));
        VERIFY_CONTAINS(report, message);
        QCOMPARE(tempDir().names(), QStringList{"a.png"});
    }

    void screenshotShowsFirstResult()
    {
        VERIFY_CONTAINS(finish(*start("ocellus a.png --step circles --screenshot window.png")).report, "exit 0: ");
        const QImage window = QImage::fromData(tempDir().read("window.png")).copy(300, 80, 600, 380);
        const auto* pixels = reinterpret_cast<const QRgb*>(window.constBits());
        const auto isOverlayPixel = [](QRgb pixel) {
            return qRed(pixel) > 200 && qGreen(pixel) > 140 && qBlue(pixel) < 40;
        };
        QCOMPARE_GT(std::count_if(pixels, pixels + window.sizeInBytes() / 4, isOverlayPixel), 100);
    }

    void damagedProgramCacheIsRebuilt()
    {
        const QStringList ownCache{"XDG_CACHE_HOME=" + tempDir().folder()};
        VERIFY_CONTAINS(cli("run a.png --step gradient --out b.npy", ownCache).report, "exit 0");
        QMap<QString, QByteArray> damaged;
        for (const QString& name : QDir(tempDir().folder() + "/ocellus/programs").entryList(QDir::Files)) {
            const QString entry = "ocellus/programs/" + name;
            tempDir().write(entry, damaged[entry] = tempDir().read(entry).chopped(100));
        }
        VERIFY_CONTAINS(cli("run a.png --step gradient --out c.npy", ownCache).report, "exit 0");
        QCOMPARE(tempDir().read("c.npy"), tempDir().read("b.npy"));
        // The self-test's other programs are not needed again.
        QVERIFY(std::ranges::any_of(damaged.keys(),
                                    [&](const QString& entry) { return tempDir().read(entry) != damaged[entry]; }));
    }

    void interruptedRunLeavesNoFiles()
    {
        tempDir().write("old.csv", "old");
        const auto process = start("ocellus-cli run " + QString("a.png ").repeated(5000) +
                                   "--step convolve preset=disc size=255 method=direct --results old.csv");
        QTRY_COMPARE_WITH_TIMEOUT(tempDir().names().size(), 3, 60000);
        interrupt(*process);
        VERIFY_CONTAINS(finish(*process).report, "exit 130");
        QCOMPARE(tempDir().names(), QStringList({"a.png", "old.csv"}));
        QCOMPARE(tempDir().read("old.csv"), "old");
    }

    void queriesPrintJson()
    {
        const auto json = [this](const QString& arguments) {
            return QJsonDocument::fromJson(cli(arguments + " --json").output);
        };
        VERIFY_CONTAINS(cli("sample flow").report, "exit 0");
        const QJsonDocument video = json("info flow.mp4");
        QCOMPARE(video["frames"].toInt(), 90);
        QCOMPARE(video["width"].toInt(), 768);
        QCOMPARE(video["frame-rate"].toDouble(), 30);
        QVERIFY(QStringList({"gpu", "cpu", "accelerator"}).contains(json("devices")[0]["type"].toString()));
        QCOMPARE(json("ops gaussian")[0]["settings"][0]["range"].toArray(), QJsonArray({0.1, 200}));
        const QJsonValue circles = json("bench circles --beads a.png")["cases"][0];
        QCOMPARE(circles["found"].toInt(), 1);
        QVERIFY(circles["kernel-ms"]["refineHypotheses"].isDouble());
        QVERIFY(circles["opencv-cpu-ms"].toDouble() > 0 && circles["opencv-opencl-ms"].isNull());
    }

    void operationsPageIsUpToDate()
    {
        if (!ops::hasSurfDescriptor)
            QSKIP("The manual is of the usual build");
        QCOMPARE(cli("ops --markdown").output, readFile(OCELLUS_SOURCE_DIR "/docs/operations.md"));
    }

    void savedWorkspaceGivesSameResults()
    {
        VERIFY_CONTAINS(
            cli("run a.png --step circles min-radius=9 --results one.csv --save-workspace w.ocellus").report, "exit 0");
        VERIFY_CONTAINS(cli("run --workspace w.ocellus --results two.csv --overlay o.svg").report, "exit 0");
        QCOMPARE(tempDir().read("two.csv"), tempDir().read("one.csv"));
        QCOMPARE(tempDir().read("o.svg").count("<circle"), 1);
        VERIFY_CONTAINS(finish(*start("ocellus w.ocellus --screenshot w.png")).report, "exit 0");

        VERIFY_CONTAINS(cli("run --workspace w.ocellus --step invert").report, "exit 2");
        VERIFY_CONTAINS(cli("run --workspace w.ocellus --save-workspace w.ocellus").report, "is an input");
        VERIFY_CONTAINS(cli("run a.png --save-workspace w.json").report, "must end in .ocellus");
        VERIFY_CONTAINS(cli("run a.png a.png --overlay o.svg").report, "cannot hold 2 frames");
        QVERIFY(QDir(tempDir().folder()).remove("a.png"));
        VERIFY_CONTAINS(cli("run --workspace w.ocellus").report, "exit 1: Error: Cannot read \"a.png\"");
    }
};

OCELLUS_SUITE(command_line, CommandLineTest);

} // namespace
} // namespace ocellus::test

#include "command_line_test.moc"
