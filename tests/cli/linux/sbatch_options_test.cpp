#include "tests/cli/fixture.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

class SbatchOptionsTest : public CommandLineFixture {
    Q_OBJECT

    struct Calls {
        QString shards, merge, report;
    };

    /// The two calls of sbatch for three shards.
    Calls callsFor(const QStringList& options, const QString& run = "", const QStringList& variables = {}) const
    {
        QString command = "submit --shards 3 --dry-run";
        for (const QString& option : options)
            command += " \"--sbatch=" + option + '"';
        const ProcessResult outcome = cli(command + " -- a.png a.png a.png --results r.csv " + run, variables);
        const QStringList calls = QString(outcome.output).split('\n').filter("sbatch --job-name");
        return {calls.value(0), calls.value(1), outcome.report};
    }

private Q_SLOTS:
    void arrayLimitAppliesToShardsButNotMerge()
    {
        for (const QStringList& options : QList<QStringList>{{"--array=0-7%2"},
                                                             {"--array", "0-2%2"},
                                                             {"-a 0,1-2%2"},
                                                             {"-Ha0-2%2"},
                                                             {"--arr=%2"},
                                                             {"-a5", "-a%2"}}) {
            const Calls calls = callsFor(options);
            VERIFY_CONTAINS(calls.shards, "--array=0-2%2");
            QCOMPARE(calls.shards.count("%2"), 1);
            QVERIFY2(calls.merge.contains("merge.sh") && !calls.merge.contains("%2"), qPrintable(calls.merge));
        }
        const Calls calls = callsFor({}, "", {"SBATCH_ARRAY_INX=0-2%1"});
        VERIFY_CONTAINS(calls.shards, "--array=0-2%1");
        VERIFY_CONTAINS(calls.merge, "env -u SBATCH_ARRAY_INX sbatch");
    }

    void optionsThatLoseShardsAreRefused()
    {
        for (const auto& [option, cause] : {std::pair("--array=1-3%2", "leaves out shard 0"),
                                            {"--array=0-9:2", "leaves out shard 1"},
                                            {"--array=0-2%x", "such as 0-7%2"},
                                            {"--wrap=true", "With --wrap"},
                                            {"--test", "With --test-only"}}) {
            const QString report = callsFor({option}).report;
            VERIFY_CONTAINS(report, "exit 2: ");
            VERIFY_CONTAINS(report, cause);
        }
    }

    void gpuRequestsAreRecognised()
    {
        for (const char* option : {"--gres-flags=enforce-binding", "--gpu-bind=closest", "--mem-per-gpu=4G",
                                   "--cpus-per-gpu=2", "--gres=none", "--gres=gpu:0", "-Jgpu"})
            VERIFY_CONTAINS(callsFor({option}, "--require-gpu").shards, "--gres=gpu:1");
        VERIFY_CONTAINS(callsFor({"--gres=gpu:2", "--gres=temps:1"}, "--require-gpu").shards, "--gres=temps:1,gpu:1");
        VERIFY_CONTAINS(callsFor({}, "--require-gpu", {"SBATCH_GRES=tmp:1G"}).shards, "--gres=tmp:1G,gpu:1");
        VERIFY_CONTAINS(callsFor({"--gres-flags=enforce-binding"}).report, "No GPU is requested from Slurm");

        for (const char* option :
             {"--gres=gpu:a100:2", "--gres shard:4", "-G2", "-HG 2", "--gpus-per-n=2", "--tres-per-task=gres/gpu:2"}) {
            const Calls calls = callsFor({option}, "--require-gpu");
            QVERIFY2(calls.shards.contains("shard.sh") && !calls.shards.contains("gpu:1"), qPrintable(calls.shards));
        }
        QCOMPARE(callsFor({}, "", {"SBATCH_GPUS_PER_TASK=1"}).report, "exit 0: ");
    }

    void mergeJobDropsOnlyGpuOptions()
    {
        const Calls calls = callsFor({"--gres=tmp:1G,gpu:1,gpumem:8G", "--gres-f", "enforce-binding", "-HG1", "-t 5"},
                                     "", {"SBATCH_MEM_PER_GPU=1G"});
        VERIFY_CONTAINS(calls.merge, "env -u SBATCH_MEM_PER_GPU sbatch --job-name=ocellus-merge --output=merge.log "
                                     "-H -t 5 --gres=tmp:1G --parsable");
        QVERIFY(calls.shards.startsWith("sbatch "));
    }

    void bothJobsGoToOneClusterAndSbatchNeverWaits()
    {
        tempDir().write("sbatch", "#!/bin/sh\necho \"$SBATCH_WAIT$*\" >>calls\necho '7;two'\n");
        tempDir().write("squeue", "#!/bin/sh\necho \"$*\" >>polls\n");
        for (const char* name : {"/sbatch", "/squeue"})
            QVERIFY(QFile::setPermissions(tempDir().folder() + name, QFile::ReadOwner | QFile::ExeOwner));
        const QString report = cli("submit --shards 1 --sbatch=-QW -- a.png --device cpu --results r.csv",
                                   {"PATH=.", "SBATCH_CLUSTERS=one,two", "SBATCH_WAIT=1"})
                                   .report;
        VERIFY_CONTAINS(report, "Of 1 shards, 0 failed"); // Shows that it waited. No shard really ran.
        const QByteArrayList calls = tempDir().read("calls").split('\n');
        QVERIFY(calls.value(0).startsWith("--job-name=ocellus --output=shard-%a.log --parsable"));
        VERIFY_CONTAINS(calls.value(1), "--clusters=two --parsable --dependency=afterany:7");
        VERIFY_CONTAINS(tempDir().read("polls"), "-M one,two --me");
    }
};

OCELLUS_SUITE(sbatch_options, SbatchOptionsTest);

} // namespace
} // namespace ocellus::test

#include "sbatch_options_test.moc"
