#include "engine/io/inputs.h"
#include "tests/cli/fixture.h"
#include "tests/support/csv_table.h"
#include "tests/support/suite.h"
#include "tests/support/system.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>

namespace ocellus::test {
namespace {

constexpr const char* smallCamera = "run camera:Fake_1 --camera-region 0,0,192,64 --frame-rate 50 ";
constexpr const char* dropletSteps = " --step circles min-radius=10 max-radius=22 --step track";

/// Uses Aravis's fake camera: within the program, and as a GigE Vision camera in a network namespace that has only a
/// loopback, so that no packet leaves the test.
class CamerasTest : public CommandLineFixture {
    Q_OBJECT

    int recordedFrames(const QString& name) const { return io::Inputs(std::array{tempDir().path(name)}).frameCount(); }

    static bool canMakeNetwork()
    {
        return !QStandardPaths::findExecutable("arv-fake-gv-camera-0.8").isEmpty() &&
               QProcess::execute("unshare", {"-rn", "ip", "link", "set", "lo", "up"}) == 0;
    }

    /// The script finds the camera's process ID in $camera.
    ProcessResult withNetworkCamera(const QString& script) const
    {
        return shell("ip link set lo up\n"
                     "arv-fake-gv-camera-0.8 -i 127.0.0.1 >/dev/null 2>&1 & camera=$!\n"
                     "trap 'kill -9 $camera 2>/dev/null' EXIT\n"
                     "for try in {1..100}; do\n"
                     "    ocellus-cli info camera:127.0.0.1 &>/dev/null && break; sleep 0.1\n"
                     "done\n" +
                         script,
                     {"unshare", "-rn"});
    }

    static QByteArray waitForLines(QProcess& process, int lines)
    {
        QByteArray output;
        while (output.count('\n') < lines && process.waitForReadyRead(-1))
            output += process.readAllStandardOutput();
        return output;
    }

private Q_SLOTS:
    void initTestCase()
    {
        if (!OCELLUS_ARAVIS)
            QSKIP("This build has no Aravis");
    }

    void camerasAreListedAndDescribed()
    {
        const ProcessResult listed = cli("cameras --json");
        VERIFY_CONTAINS(listed.report, "exit 0: To look for GigE Vision cameras too, add --network");
        const QJsonObject simulated = QJsonDocument::fromJson(listed.output).array().last().toObject();
        QCOMPARE(simulated["input"], "camera:Fake_1");
        const QJsonObject info = QJsonDocument::fromJson(cli("info camera:Fake_1 --json").output).object();
        QVERIFY(info["width"] == 512 && info["frames"].isNull() && info["pixel-formats"].toArray().contains("Mono16"));
    }

    void settingsReachTheFrames()
    {
        const ProcessResult result =
            cli(smallCamera + QString("--frames 2:5 --pixel-format mono16 --exposure 2.5ms --gain 6 --out a.tif"));
        VERIFY_CONTAINS(result.report, "exit 0:");
        VERIFY_CONTAINS(result.report, "192×64 Mono16, 50 frames a second, exposure 2.5 ms, gain 6");
        QCOMPARE(recordedFrames("a.tif"), 3);
        const Image image = tempDir().readImage("a.tif");
        QVERIFY((image.format() == PixelFormat{{192, 64}, SampleType::UInt16}));
        VERIFY_NEAR(image.at(0, 0), 65535 * 0.2 * 1.995, 10);

        VERIFY_CONTAINS(cli(smallCamera + QString("--frames :1 --pixel-format BayerRG8 --out b.png")).report,
                        "exit 0:");
        QCOMPARE(tempDir().readImage("b.png").shape().channels, 3);
    }

    void recordingGivesTheRowsOfTheLiveRun()
    {
        const ProcessResult live =
            cli(smallCamera + QString("--frames :20 --buffer 600 --record a.nut --print") + dropletSteps);
        VERIFY_CONTAINS(live.report, "Measured 20 frames, with none dropped");
        const CsvTable before(live.output);
        const CsvTable after(cli(QString("run a.nut") + dropletSteps).output);
        QCOMPARE_GE(before.size(), 40);
        for (const char* column : {"frame", "x", "y", "radius"})
            QCOMPARE(after.numbers(column), before.numbers(column));
        for (int row = 0; row < before.size(); ++row)
            VERIFY_NEAR(after.number(row, "time"), before.number(row, "time"), 1e-6);
    }

    void interruptEndsTheRunWithItsOutputs()
    {
        const std::unique_ptr<QProcess> process =
            start("ocellus-cli " +
                  (smallCamera + QString("--buffer 600 --print --record a.nut --results a.json --tracks t.csv "
                                         "--annotated a.mp4 --report a.pdf")) +
                  dropletSteps);
        const QByteArray rows = waitForLines(*process, 12);
        interrupt(*process);
        const ProcessResult result = finish(*process);
        VERIFY_CONTAINS(result.report, "exit 0:");
        const int frames = recordedFrames("a.nut");
        VERIFY_CONTAINS(result.report, QString("Measured %1 frames, with none dropped").arg(frames));
        QCOMPARE(CsvTable(rows + result.output).numbers("frame").last(), frames - 1);
        QCOMPARE(QJsonDocument::fromJson(tempDir().read("a.json"))["frames"].toArray().size(), frames);
        QCOMPARE(recordedFrames("a.mp4"), frames);
        QCOMPARE(tempDir().names(), (QStringList{"a.json", "a.mp4", "a.nut", "a.pdf", "a.png", "t.csv"}));
    }

    void recordingSurvivesACrash()
    {
        const std::unique_ptr<QProcess> process = start("ocellus-cli " + (smallCamera + QString("--record a.nut")));
        QTRY_VERIFY_WITH_TIMEOUT(QFile(tempDir().path("a.nut").c_str()).size() > 6 * 192 * 64, 120'000);
        process->kill();
        finish(*process);
        QCOMPARE_GE(recordedFrames("a.nut"), 5);
    }

    void fullDiskEndsTheRunWithItsOutputs()
    {
        // The first run fills the kernel cache, whose files would exceed the limit.
        const QString run = QString("ocellus-cli run camera:Fake_1 --buffer 600 --results a.json ");
        const ProcessResult result = shell(run + "--frames :1 2>/dev/null; ulimit -f 2000; " + run + "--record a.nut");
        VERIFY_CONTAINS(result.report, "exit 1:");
        VERIFY_CONTAINS(result.report, "Cannot record to \"a.nut\": File too large");
        VERIFY_CONTAINS(result.report, "Recorded 7 frames");
        QCOMPARE(recordedFrames("a.nut"), 7);
        QCOMPARE_GE(QJsonDocument::fromJson(tempDir().read("a.json"))["frames"].toArray().size(), 7);
    }

    void closedPipeEndsTheRunWithItsOutputs()
    {
        const ProcessResult result =
            shell("ocellus-cli " + (smallCamera + QString("--print --results a.csv")) + dropletSteps + " | head -3");
        VERIFY_CONTAINS(result.report, "Cannot write to standard output");
        QVERIFY(tempDir().read("a.csv").startsWith(result.output) && result.output.count('\n') == 3);
    }

    void wrongUsageIsRefused_data()
    {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        const auto add = [](const char* arguments, const char* message) {
            QTest::newRow(arguments) << arguments << message;
        };
        add("camera:nothing", "exit 1: Error: Cannot read \"camera:nothing\": there is no such camera");
        add("camera:Fake_1 a.png", "exit 2: Error: A camera must be the only input");
        add("camera:Fake_1 --exposure 100s", "its exposure must be from");
        add("camera:Fake_1 --camera-region 2000,0,64,64", "does not lie within its sensor of 2048×2048");
        add("camera:Fake_1 --pixel-format Mono9", "must be one of");
        add("camera:Fake_1 --out b.png", "cannot hold a camera's frames");
        add("camera:Fake_1 --out {index}.png", "give --frames an end");
        add("camera:Fake_1 --record b.avi", "must end in .nut");
        add("camera:Fake_1 --dropped b.csv --results b.csv", "would be written twice");
        add("camera:Fake_1 --verify", "--verify cannot be used with a camera");
        add("camera:Fake_1 --step volume", "cannot run on a camera");
        add("a.png --record b.nut", "--record needs a camera");
    }

    void wrongUsageIsRefused()
    {
        QFETCH(const QString, arguments);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(cli("run " + arguments).report, message);
        QCOMPARE(tempDir().names(), QStringList{"a.png"});
    }

    void networkIsSearchedOnlyOnRequest()
    {
        if (!canMakeNetwork())
            QSKIP("It needs arv-fake-gv-camera-0.8 and a network namespace");
        const ProcessResult result = withNetworkCamera(
            "sent() { awk '/^Udp: [0-9]/ { print $5 }' /proc/net/snmp; }\n"
            "before=$(sent); ocellus-cli cameras >local.txt; ocellus-cli info camera:typo; echo $(($(sent) - before))\n"
            "ocellus-cli cameras --network >all.txt");
        QCOMPARE(result.output, "0\n");
        QVERIFY(!tempDir().read("local.txt").contains("127.0.0.1"));
        VERIFY_CONTAINS(tempDir().read("all.txt"), "camera:127.0.0.1  GigE Vision  Aravis Fake (GV01)");
    }

    void unpluggedCameraEndsTheRunWithItsOutputs()
    {
        if (!canMakeNetwork())
            QSKIP("It needs arv-fake-gv-camera-0.8 and a network namespace");
        const ProcessResult result = withNetworkCamera(
            "ocellus-cli run camera:127.0.0.1 --camera-region 0,0,64,64 --record a.nut --results a.json & run=$!\n"
            "while kill -0 $run && (($(stat -c %s a.nut 2>/dev/null || echo 0) < 30000)); do sleep 0.1; done\n"
            "kill -9 $camera; wait $run");
        VERIFY_CONTAINS(result.report, "exit 1:");
        VERIFY_CONTAINS(result.report, "\"camera:127.0.0.1\" stopped: it was unplugged");
        QCOMPARE_GE(recordedFrames("a.nut"), 7);
        QCOMPARE(QJsonDocument::fromJson(tempDir().read("a.json"))["frames"].toArray().size(), recordedFrames("a.nut"));
    }
};

OCELLUS_SUITE(cameras, CamerasTest);

} // namespace
} // namespace ocellus::test

#include "cameras_test.moc"
