#include "engine/platform/conventions.h"
#include "tests/cli/fixture.h"
#include "tests/support/suite.h"

#include <QCryptographicHash>
#include <QDir>
#include <QRegularExpression>

namespace ocellus::test {
namespace {

class KernelTrustTest : public CommandLineFixture {
    Q_OBJECT

    static constexpr const char* source = "kernel void k(global float* out) { *out = 7; }";
    static constexpr const char* refusal = "exit 2: Error: kernel: \"k.cl\" came with a workspace or a pipeline";

    /// Each user has preferences of their own.
    ProcessResult runAs(const QString& user, const QString& command) const
    {
        return finish(*start(command, {"XDG_CONFIG_HOME=" + tempDir().folder() + "/" + user}));
    }

    QString reportFor(const QString& user, const QString& arguments) const
    {
        return runAs(user, "ocellus-cli " + arguments).report;
    }

    void receiveFiles(const QByteArray& moreSettings = {}) const
    {
        const QByteArray steps = R"("version": 1, "steps": [{"op": "kernel", "file": "k.cl")" + moreSettings + "}]}";
        tempDir().write("k.cl", source);
        tempDir().write("p.json", R"({"format": "ocellus-pipeline", )" + steps);
        tempDir().write("w.ocellus", R"({"format": "ocellus-workspace", "sources": [{"path": "a.png"}], )" + steps);
    }

private Q_SLOTS:
    void receivedKernelIsRefusedByEveryCommand()
    {
        receiveFiles();
        for (const QString way : {"run %1", "run %1 --verify", "run %1 --resume", "run %1 --shard 0/2",
                                  "run %1 --save-workspace mine.ocellus", "submit --shards 1 --dry-run -- %1"}) {
            for (const QString file : {"--workspace w.ocellus", "a.png --pipeline p.json"})
                VERIFY_CONTAINS(reportFor("me", way.arg(file + " --out o.npy")), refusal);
        }
        QCOMPARE(tempDir().names(), QStringList({"a.png", "k.cl", "p.json", "w.ocellus"}));

        VERIFY_CONTAINS(runAs("me", "ocellus w.ocellus --screenshot s.png").report, "exit 2: ");
        VERIFY_CONTAINS(runAs("me", "ocellus a.png --pipeline p.json --screenshot s.png").report, "--allow-kernels");

        receiveFiles(R"(, "enabled": false)");
        QCOMPARE(reportFor("me", "run --workspace w.ocellus --quiet"), "exit 0: ");
    }

    void flagsAllowItForOneRunOnly()
    {
        receiveFiles();
        const QString run = "run --workspace w.ocellus --quiet --out o.npy";
        QCOMPARE(reportFor("me", run + " --allow-kernels --save-workspace copy.ocellus"), "exit 0: ");
        QCOMPARE(tempDir().readImage("o.npy").at(0, 0), 7);
        VERIFY_CONTAINS(runAs("me", "ocellus w.ocellus --allow-kernels --screenshot s.png").report, "exit 0: ");

        const QString report = reportFor("me", run);
        VERIFY_CONTAINS(report, refusal);
        const QString flag = QRegularExpression(" --allow-checksum \\w{64}").match(report).captured();
        QCOMPARE(reportFor("me", run + flag), "exit 0: ");
        tempDir().write("k.cl", QByteArray(source).replace("7", "8"));
        VERIFY_CONTAINS(reportFor("me", run + flag), refusal);
    }

    void savedKernelRunsForItsAuthorUntilItOrAnIncludeChanges()
    {
        tempDir().write("level.h", "#define LEVEL 7");
        tempDir().write("k.cl", "#include \"level.h\"\n" + QByteArray(source).replace("7", "LEVEL"));
        QCOMPARE(reportFor("me", "run a.png --step kernel file=k.cl --save-workspace w.ocellus --quiet"), "exit 0: ");
        const QString run = "run --workspace w.ocellus --quiet";
        QCOMPARE(reportFor("me", run), "exit 0: ");
        VERIFY_CONTAINS(reportFor("colleague", run), refusal);

        // A node that cannot see the author's preferences is told what was allowed.
        const QString script =
            runAs("me", "ocellus-cli submit --shards 1 --dry-run -- --workspace w.ocellus --results r.csv").output;
        const QString flag = QRegularExpression("--allow-checksum=\\w{64}").match(script).captured();
        QCOMPARE(reportFor("node", run + " " + flag), "exit 0: ");

        tempDir().write("level.h", "#define LEVEL 8");
        VERIFY_CONTAINS(reportFor("me", run), refusal);
    }

    void kernelAcceptedInWindowRunsOnCommandLine()
    {
        receiveFiles();
        VERIFY_CONTAINS(runAs("me", "ocellus a.png k.cl --screenshot s.png").report, "exit 0: ");
        QCOMPARE(reportFor("me", "run --workspace w.ocellus --quiet"), "exit 0: ");
        for (const char* change : {R"(, "trusted": true)", R"(, "define.A": 1)"}) {
            receiveFiles(change);
            VERIFY_CONTAINS(reportFor("me", "run --workspace w.ocellus"), refusal);
        }
    }

    void acceptanceStoredByFirstReleaseIsValid()
    {
        receiveFiles();
        const QByteArray hashed = "guarded\n#line 1 \"ocellus-source-0.cl\"\n" + QByteArray(source) + "\n";
        QDir(tempDir().folder()).mkpath("me/ocellus");
        tempDir().write(platform::conventions().hasRegistry ? "me/ocellus/ocellus.ini" : "me/ocellus/ocellus.conf",
                        "[kernels]\napproved=0123, " +
                            QCryptographicHash::hash(hashed, QCryptographicHash::Sha256).toHex() + "\n");
        QCOMPARE(reportFor("me", "run --workspace w.ocellus --quiet"), "exit 0: ");
    }

    void exampleIsAcceptedButExistingFileIsNot()
    {
        tempDir().write("sharpen.cl", source);
        for (const char* folder : {".", "fresh"})
            reportFor("me", QString("example sharpen ") + folder);
        VERIFY_CONTAINS(reportFor("me", "run a.png --pipeline sharpen.json"), "exit 2: ");
        QCOMPARE(reportFor("me", "run a.png --pipeline fresh/sharpen.json --quiet"), "exit 0: ");
    }
};

OCELLUS_SUITE(kernel_trust, KernelTrustTest);

} // namespace
} // namespace ocellus::test

#include "kernel_trust_test.moc"
