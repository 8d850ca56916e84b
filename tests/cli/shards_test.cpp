#include "engine/diagnostics/samples/scenes.h"
#include "tests/cli/fixture.h"
#include "tests/support/csv_table.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QRegularExpression>

namespace ocellus::test {
namespace {

const QString tracking = "run clip.mp4 --quiet --pixel-size 0.3um --step circles --step track ";

class ShardsTest : public CommandLineFixture {
    Q_OBJECT

    /// Runs all shards, and returns their file names in reverse order.
    QString runShards(const QString& run, int count, const QString& stem = "part") const
    {
        QString names;
        for (int index = 0; index < count; ++index) {
            const QString name = QString("%1%2.json").arg(stem).arg(index);
            cli(run + QString(" --shard %1/%2 --results ").arg(index).arg(count) + name);
            names.prepend(name + " ");
        }
        return names;
    }

    QDir partsFolder() const
    {
        const QDir folder(tempDir().folder());
        return {folder.filePath(folder.entryList({"*.parts"}).value(0, "none"))};
    }

private Q_SLOTS:
    void mergedShardsEqualUnshardedRun()
    {
        writeDriftingDroplets("clip.mp4", 11);
        writeDriftingDroplets("more.tif", 3);
        const QString run = QString(tracking).replace("clip.mp4", "clip.mp4 more.tif a.png a.png --frames 1:");
        const QString tables = "--summary %1-summary.csv --tracks %1-{name}.csv --rois %1.zip --results %1.";
        QCOMPARE(cli(run + tables.arg("whole") + "json").report, "exit 0: ");
        QCOMPARE(cli(run + "--csv-style semicolon --results whole.csv").report, "exit 0: ");
        QCOMPARE(CsvTable(tempDir().read("whole-clip.csv")).size(), 2);

        const QString parts = runShards(run, 4);
        QCOMPARE(cli("merge " + parts + tables.arg("merged") + "json").report, "exit 0: ");
        QCOMPARE(cli("merge " + parts + "--csv-style semicolon --results merged.csv").report, "exit 0: ");
        for (const char* suffix : {".json", ".csv", "-summary.csv", "-clip.csv", "-more.csv", "-a.csv", ".zip"})
            QCOMPARE(tempDir().read(QString("merged") + suffix), tempDir().read(QString("whole") + suffix));
    }

    void mergeKeepsEveryDetectionKindAndAllowsEmptyShards()
    {
        tempDir().write("gravel.png", samples::drawDeadLeaves({300, 260}, 1));
        tempDir().write("fibres.png", samples::drawFibres({200, 150}, samples::scatterSegments({200, 150}, 3, 1), 1));
        const QString run = "run gravel.png fibres.png --step lines max=3 --step segments max=3 --step features max=5 "
                            "export-descriptors=true --step match reference=gravel.png";
        cli(run + " --results whole.json");
        for (const char* field : {"rho", "x1", "descriptor", "homography"})
            VERIFY_CONTAINS(framesIn("whole.json"), field);
        QCOMPARE(cli("merge " + runShards(run, 3) + "--results merged.json").report, "exit 0: ");
        QCOMPARE(tempDir().read("merged.json"), tempDir().read("whole.json"));
    }

    void version1PartStillMerges()
    {
        tempDir().write("part.json", readFile(OCELLUS_SOURCE_DIR "/tests/formats/results-1-part.json"));
        QCOMPARE(cli("merge part.json --tracks tracks.csv").report, "exit 0: ");
        QCOMPARE(tempDir().read("tracks.csv").count("flow.mp4"), 7);
    }

    void partThatIsMissingForeignOrDamagedIsRefused()
    {
        writeDriftingDroplets("clip.mp4", 6);
        runShards(tracking, 3);
        runShards(tracking + "max-gap=1", 3, "other");
        cli(tracking + "--results whole.json");
        tempDir().write("cut.json", tempDir().read("part1.json").chopped(300));
        tempDir().write("wrong.json", tempDir().read("part1.json").replace("\"radius\": ", "\"radius\": -"));
        tempDir().write("all.json", "older");
        for (const auto& [middle, message] : {std::pair("", "Of 3 shards, 1 is missing"),
                                              {"other1.json", "are parts of different runs"},
                                              {"part1.json part1.json", "are both shard 1"},
                                              {"whole.json", "not made with --shard"},
                                              {"cut.json", "\"cut.json\": line"},
                                              {"wrong.json", "a circle has an invalid size"}}) {
            const QString report = cli(QString("merge part0.json %1 part2.json --results all.json").arg(middle)).report;
            VERIFY_CONTAINS(report, "exit 1: ");
            VERIFY_CONTAINS(report, message);
        }
        QCOMPARE(tempDir().read("all.json"), "older");
        VERIFY_CONTAINS(cli("merge part0.json part1.json part2.json --results part1.json").report, "is an input");
    }

    void mergeReportsSkippedFrames()
    {
        tempDir().write("bad.png", "no image");
        const QString run = "run a.png bad.png a.png --keep-going --step circles";
        cli(run + " --results whole.json");
        VERIFY_CONTAINS(cli("merge " + runShards(run, 3) + "--results merged.json").report,
                        "exit 1: Error: 1 of 3 frames could not be read");
        QCOMPARE(framesIn("merged.json"), framesIn("whole.json"));
    }

    void unshardableRunsAreRefused()
    {
        writeDriftingDroplets("clip.mp4", 6);
        const QString submit = "submit --shards 2 --dry-run -- ";
        for (const auto& [command, message] :
             {std::pair<QString, QString>("run clip.mp4 --shard 3/3", "I from 0 to N - 1"),
              {"run clip.mp4 --shard 0/2 --step volume --out v.npy", "A volume needs all its slices"},
              {tracking + "--shard 0/2 --results r.csv", "\"r.csv\" would have no tracks"},
              {submit + "clip.mp4 --annotated a.mp4", "cannot hold the frames of several shards"},
              {submit + "clip.mp4 --report r.pdf", "of one whole run"},
              {submit + "clip.mp4 --result r.csv", "--results"},
              {submit + "clip.mp4", "needs an output"}}) {
            const QString report = cli(command).report;
            VERIFY_CONTAINS(report, "exit 2: ");
            VERIFY_CONTAINS(report, message);
        }
        QCOMPARE(tempDir().names(), QStringList({"a.png", "clip.mp4"}));
    }

    void killedRunResumes()
    {
        writeDriftingDroplets("clip.mp4", 400);
        const QString resumed = tracking + "--resume --results resumed.json";
        const std::unique_ptr<QProcess> first = start("ocellus-cli " + resumed);
        QTRY_VERIFY_WITH_TIMEOUT(partsFolder().exists("part-0.json"), 120'000);
        first->kill();
        finish(*first);
        QVERIFY(!tempDir().names().contains("resumed.json"));

        VERIFY_CONTAINS(cli(QString(resumed).remove("--quiet")).report, "Resuming: ");
        cli(tracking + "--results whole.json");
        QCOMPARE(tempDir().read("resumed.json"), tempDir().read("whole.json"));
        QCOMPARE(tempDir().names(), QStringList({"a.png", "clip.mp4", "resumed.json", "whole.json"}));
    }

    void statefulKernelIsRefusedAndIncludesChangeRunId()
    {
        tempDir().write("gain.h", "enum { Gain = 1 };");
        tempDir().write(
            "k.cl",
            "#include \"gain.h\"\nkernel void k(global float* out, global float* sum) { *out = *sum += Gain; }");
        const QString run = "a.png a.png --step kernel file=k.cl sum=0 --results r.json";
        VERIFY_CONTAINS(cli("run " + run + " --shard 0/2").report, "\"sum\" would be lost between shards");
        const QByteArray before = cli("submit --shards 2 --dry-run -- " + run).output;
        tempDir().write("gain.h", "enum { Gain = 2 };");
        QVERIFY(cli("submit --shards 2 --dry-run -- " + run).output != before);
    }

    void shardWhoseImageIsGoneIsRunAgain()
    {
        const QString run = "a.png a.png --out {index}.png";
        const QString submit = "submit --shards 2 --dry-run --sbatch=--gres=tmp:1G -- " + run + " --require-gpu";
        const QString plan = cli(submit).output;
        VERIFY_CONTAINS(plan, "--gres=tmp:1G,gpu:1");
        const QString folder = QRegularExpression("run-\\w+\\.parts").match(plan).captured();
        QVERIFY(QDir(tempDir().folder()).mkdir(folder));
        for (const char* shard : {"0/2", "1/2"})
            VERIFY_CONTAINS(cli(QString("run %1 --parts %2 --shard %3").arg(run, folder, shard)).report, "exit 0");
        QCOMPARE(cli(submit).output, "");
        QVERIFY(QFile::remove(tempDir().folder() + "/1.png"));
        VERIFY_CONTAINS(QString(cli(submit).output), "--array=1 ");
    }

    void changedInputDoesNotReuseParts()
    {
        const QString submit =
            "submit --shards 2 --dry-run --sbatch \"-p gpu\" --sbatch --gpus=1 -- a.png --results r.csv";
        const QString before = cli(submit).output;
        QCOMPARE(cli(submit).output, before);
        QCOMPARE(before.count("-p gpu"), 2);
        QCOMPARE(before.count("--gpus=1"), 1);
        tempDir().write("a.png", tempDir().read("a.png"));
        QVERIFY(cli(submit).output != before);
    }
};

OCELLUS_SUITE(shards, ShardsTest);

} // namespace
} // namespace ocellus::test

#include "shards_test.moc"
