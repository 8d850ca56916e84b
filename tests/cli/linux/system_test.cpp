#include "tests/cli/fixture.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

class SystemTest : public CommandLineFixture {
    Q_OBJECT

private Q_SLOTS:
    void outputThatLinksToAnInputIsRefused()
    {
        QVERIFY(QFile::link(tempDir().folder() + "/a.png", tempDir().folder() + "/link.png"));
        VERIFY_CONTAINS(cli("run a.png --out link.png").report, "is an input");
    }

    void terminatedRunLeavesNoFiles()
    {
        tempDir().write("old.csv", "old");
        const auto process = start("ocellus-cli run " + QString("a.png ").repeated(5000) +
                                   "--step convolve preset=disc size=255 method=direct --results old.csv");
        QTRY_COMPARE_WITH_TIMEOUT(tempDir().names().size(), 3, 60000);
        process->terminate();
        VERIFY_CONTAINS(finish(*process).report, "exit 143");
        QCOMPARE(tempDir().names(), QStringList({"a.png", "old.csv"}));
        QCOMPARE(tempDir().read("old.csv"), "old");
    }

    void mosaicThatCannotBeWrittenNamesTheCause()
    {
        // The first run fills the kernel cache, whose files would exceed the limit.
        const QString run = "run tiles.tif --step stitch pyramid=true --out m.ome.tif";
        cli("sample tiles");
        VERIFY_CONTAINS(cli(run).report, "exit 0");
        VERIFY_CONTAINS(shell("ulimit -f 1000; ocellus-cli " + run).report,
                        "Cannot write \"m.ome.tif\": File too large");
    }

    void queueIsReadOnTheClusterThatGetsTheJobs()
    {
        tempDir().write("squeue", "#!/bin/sh\necho \"$@\" >&2\nexit 1\n");
        QVERIFY(QFile::setPermissions(tempDir().folder() + "/squeue", QFile::ReadOwner | QFile::ExeOwner));
        const QString submit = "submit --shards 1 --sbatch=--time=5 --sbatch \"-M far\" -- a.png --results r.csv";
        VERIFY_CONTAINS(cli(submit, {"PATH=."}).report, "squeue failed: -M far --me");
    }

    void wordThatTheShellWouldExpandGetsSingleQuotes()
    {
        const QString submit = "submit --shards 1 --dry-run --sbatch=--comment=it's$HOME -- a.png --results r.csv";
        VERIFY_CONTAINS(QString(cli(submit).output), "'--comment=it'\\''s$HOME'");
    }

    void missingOpenClGivesInstallAdvice()
    {
        const QStringList none{"OCL_ICD_VENDORS=" + tempDir().folder()};
        VERIFY_CONTAINS(cli("run a.png", none).report, "exit 3: Error: No OpenCL device was found. Install");
        VERIFY_CONTAINS(cli("run a.png", none).report, "pocl-opencl-icd");
        VERIFY_CONTAINS(finish(*start("ocellus a.png --screenshot window.png", none)).report, "exit 3: ");
        QCOMPARE_GE(tempDir().readImage("window.png").shape().width, 1280);
    }
};

OCELLUS_SUITE(system, SystemTest);

} // namespace
} // namespace ocellus::test

#include "system_test.moc"
