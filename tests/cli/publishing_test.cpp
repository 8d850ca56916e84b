#include "tests/cli/fixture.h"
#include "tests/support/csv_table.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/system.h"

#include <QDir>

namespace ocellus::test {
namespace {

class PublishingTest : public CommandLineFixture {
    Q_OBJECT

    /// The PDF's text and metadata, on one line.
    QString textOfPdf(const QString& name) const
    {
        return QString(runTool(tempDir().folder(), "pdftotext", {"-htmlmeta", "-layout", name, "-"}).value_or(""))
            .simplified();
    }

    QString absolute(const QString& name) const { return '"' + tempDir().folder() + "/" + name + '"'; }

private Q_SLOTS:
    void reportCsvAndTimeStampAgreeOnFrameNumbers()
    {
        writeDriftingDroplets("first.tif", 2);
        writeDriftingDroplets("second.tif", 5);
        tempDir().write("w.ocellus", R"({"format": "ocellus-workspace", "version": 2, "steps": [{"op": "circles"}],
            "sources": [{"path": "first.tif"}, {"path": "second.tif"}], "measuring": {"corrections":
            [{"path": "second.tif", "frame": 4, "drawn": {"x": 80, "y": 48, "radius": 6}}]}})");
        QCOMPARE(cli("run --workspace w.ocellus --results r.csv --report r.pdf --overlay o{index}.svg --time-stamp "
                     "--quiet")
                     .report,
                 "exit 0: ");
        const CsvTable table(tempDir().read("r.csv"));
        QCOMPARE(table.text(static_cast<int>(table.column("manual").indexOf("1")), "frame"), "6");
        VERIFY_CONTAINS(textOfPdf("r.pdf"), "Frame 6 Added (80.0, 48.0)");
        VERIFY_CONTAINS(textOfPdf("r.pdf"), "Frame 3, from second.tif");
        VERIFY_CONTAINS(tempDir().read("o3.svg"), ">Frame 3<");
    }

    void outputsDoNotRevealUsersFolders()
    {
        for (const QString folder : {"secret/control", "secret/treated"}) {
            QDir(tempDir().folder()).mkpath(folder);
            tempDir().write(folder + "/a.png", tempDir().read("a.png"));
        }
        tempDir().write("secret/w.csv", "0 0 0\n0 1 0\n0 0 0\n");
        const QString steps = " --step convolve weights=" + absolute("secret/w.csv") + " --step circles --quiet";
        QCOMPARE(cli("run " + absolute("secret/control/a.png") + " " + absolute("secret/treated/a.png") + steps +
                     " --report two.pdf --annotated a{index}.svg --out a.tif")
                     .report,
                 "exit 0: ");
        QCOMPARE(cli("run " + absolute("secret/treated/") + steps + " --step track --report one.pdf").report,
                 "exit 0: ");

        const QString two = textOfPdf("two.pdf");
        VERIFY_CONTAINS(two, "ocellus-cli run control/a.png treated/a.png --step convolve weights=w.csv");
        VERIFY_CONTAINS(two, "treated/a.png 1 1");
        VERIFY_CONTAINS(textOfPdf("one.pdf"), "<title>treated</title>");
        for (const QString& text : {two, textOfPdf("one.pdf"), QString(tempDir().read("a0.svg")),
                                    QString::fromLatin1(tempDir().read("a.tif"))})
            QVERIFY2(!text.contains("secret") && !text.contains("ocellus 5%"), qPrintable(text));
    }

    void pixelsOutsideRegionAreExportedUnchanged_data()
    {
        QTest::addColumn<QString>("options");
        QTest::newRow("region") << "--region 8,8,24,24";
        QTest::newRow("filtered") << "--region 8,8,24,24 --step gaussian";
        QTest::newRow("left out") << "--leave-out 50,4,40,56";
    }

    void pixelsOutsideRegionAreExportedUnchanged()
    {
        QFETCH(const QString, options);
        tempDir().write("steps.png",
                        generateImage({96, 64}, SampleType::UInt8, [](int x, int, int) { return x < 48 ? 60 : 200; }));
        for (const QString name : {"out.png", "out.mp4"}) {
            QCOMPARE(cli("run steps.png --quiet --overlay o.svg --annotated " + name + " " + options).report,
                     "exit 0: ");
            VERIFY_NEAR(tempDir().readImage(name).at(70, 32, 1), 200, 3);
            VERIFY_NEAR(tempDir().readImage(name).at(20, 20, 1), 60, 3);
        }
        QVERIFY(tempDir().read("o.svg").contains("regions") && !tempDir().read("o.svg").contains("fill=\"#000000\""));
    }

    void regionMaskStaysVisibleIn16BitImage()
    {
        tempDir().write("deep.png",
                        generateImage({96, 64}, SampleType::UInt16, [](int x, int, int) { return 20'000 + 100 * x; }));
        QCOMPARE(cli("run deep.png --region 8,8,24,48 --step threshold --annotated out.png --quiet").report,
                 "exit 0: ");
        const Image out = tempDir().readImage("out.png");
        QCOMPARE_GT(out.at(27, 32, 1) - out.at(12, 32, 1), 240);
        QCOMPARE_GT(out.at(90, 32, 1) - out.at(50, 32, 1), 80);
    }
};

OCELLUS_SUITE(publishing, PublishingTest);

} // namespace
} // namespace ocellus::test

#include "publishing_test.moc"
