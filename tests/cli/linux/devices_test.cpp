#include "engine/diagnostics/samples/scenes.h"
#include "engine/platform/user_folders.h"
#include "tests/cli/fixture.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ocellus::test {
namespace {

class DevicesTest : public CommandLineFixture {
    Q_OBJECT

    /// Hides all drivers but PoCL, so that a GPU in this machine has no effect.
    QStringList onlyPocl() const
    {
        QDir(tempDir().folder()).mkdir("vendors");
        tempDir().write("vendors/pocl.icd", readFile("/etc/OpenCL/vendors/pocl.icd"));
        return {"OCL_ICD_VENDORS=" + tempDir().folder() + "/vendors", "POCL_DEVICES=pthread basic"};
    }

    QStringList faulty(const QString& fault) const
    {
        return onlyPocl() << "OPENCL_LAYERS=" OCELLUS_FAULTY_LAYER << "FAULT=" + fault;
    }

    void writeClip() const
    {
        std::vector<Image> clip(40);
        for (int n = 0; n < std::ssize(clip); ++n)
            clip[n] = samples::drawDroplets({160, 96, 3}, std::vector<Circle>{{30 + 2 * static_cast<float>(n), 48, 18}},
                                            n + 1);
        tempDir().write("clip.mp4", clip);
    }

    QJsonObject resultsOf(const QString& options, const QStringList& variables) const
    {
        cli("run clip.mp4 --step noise --step circles --results r.json " + options, variables);
        return QJsonDocument::fromJson(tempDir().read("r.json")).object();
    }

private Q_SLOTS:
    void listsLimitsAndMeasuredSpeed()
    {
        const QJsonArray devices = QJsonDocument::fromJson(cli("devices --json", onlyPocl()).output).array();
        QCOMPARE(devices.size(), 2);
        QVERIFY(devices[0]["extensions"].toArray().contains("cl_khr_byte_addressable_store"));
        QVERIFY(devices[0]["bandwidth-gb-per-s"].toDouble() > 0 && devices[0]["launch-us"].toDouble() > 0);
    }

    void workingDevicePassesSelfTest()
    {
        const ProcessResult outcome = cli("devices --self-test --json", onlyPocl() << "POCL_DEVICES=pthread");
        VERIFY_CONTAINS(outcome.report, "exit 0");
        const QJsonValue test = QJsonDocument::fromJson(outcome.output)[0]["self-test"];
        QVERIFY(test["passed"].toBool() && test["families"].toArray().size() >= 10);
    }

    void idleDeviceFailsSelfTestAndIsSkippedUnlessNamed()
    {
        // Use a fresh cache for self-test results, but share the tests' compiled kernels.
        const QDir cache(tempDir().folder() + "/cache");
        QVERIFY(cache.mkpath("ocellus") && QFile::link(QString::fromStdString(platform::cacheFolder("programs")),
                                                       cache.filePath("ocellus/programs")));
        const QStringList ownCache = onlyPocl() << "POCL_DEVICES=pthread"
                                                << "XDG_CACHE_HOME=" + cache.path();
        const ProcessResult outcome = cli("devices --self-test --json", faulty("idle") + ownCache);
        VERIFY_CONTAINS(outcome.report, "exit 3");
        const QJsonArray families = QJsonDocument::fromJson(outcome.output)[0]["self-test"]["families"].toArray();
        QCOMPARE_GE(families.size(), 10);
        for (const QJsonValue family : families)
            QVERIFY2(!family["passed"].toBool(), qPrintable(family["family"].toString()));
        VERIFY_CONTAINS(cli("run a.png", ownCache).report, "exit 3: Error: No OpenCL device passed its self-test");
        VERIFY_CONTAINS(cli("run a.png --device 0", ownCache).report, "exit 0: Warning: " + parallelDevice());
    }

    void autoSkipsFaultyDevice_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("words");
        QTest::newRow("zeros") << "zeros"
                               << "all zeros";
        QTest::newRow("loss") << "loss"
                              << "gave error -5";
        QTest::newRow("crash") << "crash"
                               << "its driver crashed";
    }

    void autoSkipsFaultyDevice()
    {
        QFETCH(const QString, fault);
        QFETCH(const QString, words);
        // Of two equally fast devices, the first is preferred.
        const ProcessResult outcome =
            cli("run a.png --step circles", faulty(fault) << "POCL_DEVICES=basic pthread"
                                                          << "POCL_MAX_PTHREAD_COUNT=1"
                                                          << "FAULT_DEVICE=" + serialDevice());
        VERIFY_CONTAINS(outcome.report, "exit 0: Warning: " + serialDevice());
        VERIFY_CONTAINS(outcome.report, words);
        VERIFY_CONTAINS(outcome.report, "Device: " + parallelDevice());
        QCOMPARE(outcome.output.count(",circle,"), 1);
    }

    void namedDeviceThatHangsIsRefused()
    {
        VERIFY_CONTAINS(cli("run a.png --device " + serialDevice(), faulty("hang") << "OCELLUS_PROBE_SECONDS=6").report,
                        "cannot be used: transfers: its driver did not finish within 6 s");
    }

    void verifyNamesFailingStepAndKeepsOldOutputs()
    {
        tempDir().write("b.npy", "earlier");
        const ProcessResult outcome =
            cli("run a.png --step gaussian --verify --out b.npy --difference d.npy --device " + serialDevice(),
                faulty("zeros"));
        VERIFY_CONTAINS(outcome.report, "exit 4");
        VERIFY_CONTAINS(outcome.report, "Step 1, gaussian, differs: on frame 0, largest error");
        VERIFY_CONTAINS(outcome.report, "all zeros");
        QCOMPARE(tempDir().read("b.npy"), "earlier");
        VERIFY_CONTAINS(cli("run a.png --step gaussian --verify --out b.npy").report, "Step 1, gaussian, agrees");
        QCOMPARE_LT(relativeError(tempDir().readImage("d.npy"), tempDir().readImage("b.npy")), 1e-5);
    }

    void kernelIsCheckedAgainstAnotherDevice()
    {
        cli("example sharpen .");
        const ProcessResult outcome = cli("run a.png --step kernel file=sharpen.cl --verify --device " + serialDevice(),
                                          faulty("idle") << "FAULT_DEVICE=" + serialDevice());
        VERIFY_CONTAINS(outcome.report, "exit 4");
        VERIFY_CONTAINS(outcome.report,
                        "all zeros, as when a kernel never ran or wrote elsewhere (against " + parallelDevice());
    }

    void failedAllocationFallsBackToTiles()
    {
        tempDir().write("large.npy", randomImage({300, 200}, SampleType::Float32));
        VERIFY_CONTAINS(cli("run large.npy --step gaussian --out tiled.npy", faulty("allocation")).report, "exit 0");
        cli("run large.npy --step gaussian --out whole.npy");
        QCOMPARE(tempDir().read("tiled.npy"), tempDir().read("whole.npy"));
    }

    void driverThatFailsOnLoadIsSkipped()
    {
        const QStringList both = onlyPocl();
        tempDir().write("vendors/bad.icd", OCELLUS_FAULTY_DRIVER "\n");
        for (const auto& [variables, words] :
             {std::pair(both, "crashed (Aborted) as it started"),
              {both + QStringList{"FAULT=hang", "OCELLUS_PROBE_SECONDS=6"}, "did not finish"}}) {
            const ProcessResult outcome = cli("run a.png --step circles", variables);
            VERIFY_CONTAINS(outcome.report, "exit 0: Warning: The OpenCL driver");
            VERIFY_CONTAINS(outcome.report, words);
            QCOMPARE(outcome.output.count(",circle,"), 1);
        }
        QFile::remove(tempDir().folder() + "/vendors/pocl.icd");
        VERIFY_CONTAINS(cli("run a.png --step circles", both).report, "exit 3: Error: No OpenCL device");
    }

    void saysWhyThereIsNoDevice()
    {
        const QStringList folder = onlyPocl();
        // By name, since LD_PRELOAD would split a path at its spaces.
        const QFileInfo fakeLoader(OCELLUS_FAULTY_DRIVER);
        const QStringList preloading{"LD_LIBRARY_PATH=" + fakeLoader.path(), "LD_PRELOAD=" + fakeLoader.fileName()};
        VERIFY_CONTAINS(cli("devices", folder + preloading).report, "is no OpenCL loader");
        tempDir().write("vendors/pocl.icd", "libgone.so.1\n");
        VERIFY_CONTAINS(cli("devices", folder).report, "pocl.icd names a library that is missing");
        QFile::remove(tempDir().folder() + "/vendors/pocl.icd");
        VERIFY_CONTAINS(cli("run a.png", folder).report, "There is no vendor file");
    }

    void multiDeviceRunEqualsSingleDeviceRun()
    {
        writeClip();
        const QJsonObject one = resultsOf("--device " + serialDevice(), onlyPocl());
        const QJsonObject both = resultsOf("--device all --trace t.json", onlyPocl());
        QCOMPARE(both["frames"].toArray().size(), 40);
        QCOMPARE(both["frames"], one["frames"]);
        QCOMPARE(both["devices"].toArray().size(), 2);
        int ran = 0;
        for (const QJsonValue device : both["devices"].toArray()) {
            QVERIFY(tempDir().read("t.json").contains(device["name"].toString().toUtf8()));
            for (const QJsonValue range : device["ran"].toArray())
                ran += range[1].toInt() - range[0].toInt();
        }
        QCOMPARE(ran, 40);
        VERIFY_CONTAINS(cli("run clip.mp4 --step project --device 0,1 --out p.npy").report,
                        "A volume is kept on one device");
    }

    void threadsPinMemoryOneAtATime()
    {
        writeClip();
        VERIFY_CONTAINS(cli("run clip.mp4 --step circles", faulty("overlap")).report, "exit 0");
    }

    void errorNamesFirstFailingFrame()
    {
        QDir(tempDir().folder()).mkdir("shots");
        for (int n = 0; n < 12; ++n) {
            const int side = n < 5 ? 200 : 50 - n;
            tempDir().write(QString("shots/%1.png").arg(n), randomImage({side, side}, SampleType::UInt8));
        }
        for (const QString& devices : {serialDevice(), QString("all")}) {
            const ProcessResult outcome =
                cli("run shots --step crop x=100 --step circles --device " + devices, onlyPocl());
            VERIFY_CONTAINS(outcome.report, "exit 2");
            VERIFY_CONTAINS(outcome.report, "5.png\", frame 5: crop: x=100");
        }
    }

    void failedDevicesFramesAreRescheduled()
    {
        writeClip();
        const QJsonObject expected = resultsOf("--device " + serialDevice(), onlyPocl());
        const QStringList failing = faulty("loss") << "FAULT_AFTER=3";
        const ProcessResult outcome = cli("run clip.mp4 --step noise --step circles --results r.json --device " +
                                              serialDevice() + "," + parallelDevice(),
                                          failing + QStringList{"FAULT_DEVICE=" + serialDevice()});
        VERIFY_CONTAINS(outcome.report, "exit 0");
        VERIFY_CONTAINS(outcome.report, "failed, so its frames go to the other devices");
        QCOMPARE(QJsonDocument::fromJson(tempDir().read("r.json"))["frames"], expected["frames"]);
        VERIFY_CONTAINS(cli("run clip.mp4 --step circles --device all", failing).report, "exit 3");
    }
};

OCELLUS_SUITE(devices, DevicesTest);

} // namespace
} // namespace ocellus::test

#include "devices_test.moc"
