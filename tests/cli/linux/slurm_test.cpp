#include "tests/cli/fixture.h"
#include "tests/cli/linux/slurm_cluster.h"
#include "tests/support/suite.h"

#include <QDir>

namespace ocellus::test {
namespace {

class SlurmTest : public CommandLineFixture {
    Q_OBJECT

    std::optional<SlurmCluster> cluster_;

    ProcessResult submit(const QString& arguments, QStringList variables = {}) const
    {
        return cli("submit " + arguments, variables << cluster_->variable());
    }

private Q_SLOTS:
    void initTestCase()
    {
        if (!SlurmCluster::isInstalled() && !qEnvironmentVariableIsSet("OCELLUS_TEST_NEEDS_SLURM"))
            QSKIP("Slurm is not installed. \"installer/bootstrap install cluster\" does that.");
        cluster_.emplace();
    }

    void cleanupTestCase() { cluster_.reset(); }

    void onlyFailedShardIsRerunAndMergeEqualsLocalRun()
    {
        const QString name = "it's $(touch x) `y` %j *.mp4";
        writeDriftingDroplets(name, 9);
        const QString run = "\"" + name + "\" --device cpu --memory 64M --step circles --step track --results ";
        QCOMPARE(cli("run --quiet " + run + "local.json").report, "exit 0: ");

        // A folder blocks one of the middle shard's output images.
        const QString job = "--shards 3 --wait --sbatch=--time=10 -- " + run + "all.json --out {index}.png";
        const QDir folder(tempDir().folder());
        folder.mkdir("4.png");
        const QString failure = submit(job).report;
        VERIFY_CONTAINS(failure, "exit 1: ");
        VERIFY_CONTAINS(failure, "Shard 1: Error: Cannot write \"4.png\": it is a folder");
        QVERIFY(!folder.exists("all.json") && folder.exists("8.png") && !folder.exists("3.png"));

        folder.rmdir("4.png");
        const QString success = submit(job).report;
        VERIFY_CONTAINS(success, "exit 0: ");
        VERIFY_CONTAINS(success, "runs shard 1 of 3");
        QCOMPARE(framesIn("all.json"), framesIn("local.json"));
        QVERIFY(folder.exists("4.png") && !folder.exists("x"));
        VERIFY_CONTAINS(tempDir().read(folder.entryList({"*.parts"}).value(0) + "/shard-1.log"), "may take 67 MB");
    }

    void queuedRunIsNotSubmittedTwice()
    {
        const QString job = "--shards 1 --sbatch=--hold -- a.png --device cpu --results all.csv";
        const QStringList numbers = QString(submit(job).output).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(numbers.size(), 2);
        VERIFY_CONTAINS(cluster_->outputOf("squeue --noheader --format=%E --jobs " + numbers[1]),
                        "afterany:" + numbers[0]);
        VERIFY_CONTAINS(submit(job, {"SQUEUE_STATES=running"}).report, "in the queue already");
        QCOMPARE(cluster_->outputOf("squeue --noheader").count("PD"), 2);
        cluster_->outputOf("scancel --me");
    }

    void arrayLimitAndGpuApplyOnlyToShards()
    {
        const QString job = "--shards 2 --sbatch=--hold --sbatch=--array=0-7%1 -- a.png a.png --results all.csv";
        const QStringList numbers =
            QString(submit(job, {"SBATCH_GRES=gpu:1", "SBATCH_ARRAY_INX=0-9"}).output).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(numbers.size(), 2);
        const QString shards = cluster_->outputOf("scontrol show job " + numbers[0]);
        const QString merge = cluster_->outputOf("scontrol show job " + numbers[1]);
        cluster_->outputOf("scancel --me");
        VERIFY_CONTAINS(shards, "ArrayTaskId=0-1%1");
        VERIFY_CONTAINS(shards, "gpu:1");
        VERIFY_CONTAINS(merge, "JobName=ocellus-merge");
        QVERIFY(!merge.contains("ArrayTaskId") && !merge.contains("gpu:1"));
    }

    void shardSeesAGpuOnlyIfSlurmGaveOne()
    {
        // As on a node with a GPU, from within a job that has it.
        const QStringList fakeGpu{"OPENCL_LAYERS=" OCELLUS_FAULTY_LAYER, "FAULT=gpu", "SLURM_JOB_GPUS=0",
                                  "SLURM_SHARDS_ON_NODE=1"};
        const QString job = "--shards 1 --wait -- a.png --results all.csv ";
        const QString without = submit(job + "--device " + parallelDevice(), fakeGpu).report;
        VERIFY_CONTAINS(without, "No GPU is requested from Slurm");
        VERIFY_CONTAINS(without, "Shard 0: Error: No OpenCL device");
        VERIFY_CONTAINS(submit(job + "--require-gpu --device " + parallelDevice(), fakeGpu).report, "exit 0: ");
    }

    void sbatchErrorsAreReported()
    {
        const QString report = submit("--shards 1 --sbatch=--partition=none -- a.png --results all.csv").report;
        VERIFY_CONTAINS(report, "exit 1: ");
        VERIFY_CONTAINS(report, "invalid partition");
    }
};

OCELLUS_SUITE(slurm, SlurmTest);

} // namespace
} // namespace ocellus::test

#include "slurm_test.moc"
