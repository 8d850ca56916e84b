// Uses the faulty layer to simulate devices with wrong results, old OpenCL versions or too few resources.

#include "engine/diagnostics/samples/scenes.h"
#include "tests/cli/fixture.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"

#include <QDir>

namespace ocellus::test {
namespace {

class FaultyDevicesTest : public CommandLineFixture {
    Q_OBJECT

    /// Hides all drivers but PoCL, so that a GPU in this machine has no effect. Of two devices, the first is preferred.
    /// Self-test results are cached per environment, and the folder's name makes each test's environment unique.
    QStringList withFault(const QString& fault, const QString& devices = "pthread") const
    {
        QDir(tempDir().folder()).mkdir("vendors");
        tempDir().write("vendors/pocl.icd", readFile("/etc/OpenCL/vendors/pocl.icd"));
        return {"OCL_ICD_VENDORS=" + tempDir().folder() + "/vendors", "POCL_DEVICES=" + devices,
                "POCL_MAX_PTHREAD_COUNT=1", QString("OPENCL_LAYERS=") + OCELLUS_FAULTY_LAYER, "FAULT=" + fault};
    }

    void writeFortyCircles() const
    {
        constexpr Shape shape{400, 300};
        tempDir().write("forty.png", samples::drawDroplets(shape, samples::scatterCircles(shape, 40, 10, 16, 2), 2));
    }

private Q_SLOTS:
    void wrongCirclesFailVerifyAndTheSelfTest_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("words");
        QTest::newRow("lose") << "lose"
                              << "27 circles agree; 13 lost, 0 changed";
        QTest::newRow("rescore") << "rescore"
                                 << "0 circles agree; 0 lost, 40 changed";
    }

    void wrongCirclesFailVerifyAndTheSelfTest()
    {
        QFETCH(const QString, fault);
        QFETCH(const QString, words);
        writeFortyCircles();
        const ProcessResult verified = cli("run forty.png --step circles --verify", withFault(fault));
        VERIFY_CONTAINS(verified.report, "exit 4");
        VERIFY_CONTAINS(verified.report, words);

        const ProcessResult tested = cli("run forty.png --step circles", withFault(fault));
        VERIFY_CONTAINS(tested.report, "exit 3: Error: No OpenCL device passed its self-test");
        VERIFY_CONTAINS(tested.report, "circles: circles differs from its reference");
        QVERIFY(tested.output.isEmpty());
    }

    void firstRunSelfTestsOnlyThePipelinesKernels()
    {
        writeFortyCircles();
        const QStringList firstLoses = withFault("lose", "basic pthread") << "FAULT_DEVICE=" + serialDevice();
        VERIFY_CONTAINS(cli("run a.png --step invert --out b.png", firstLoses).report,
                        "exit 0: Device: " + serialDevice());
        const ProcessResult outcome = cli("run forty.png --step circles", firstLoses);
        VERIFY_CONTAINS(outcome.report, "exit 0: Warning: " + serialDevice());
        VERIFY_CONTAINS(outcome.report, "Device: " + parallelDevice());
        QCOMPARE(outcome.output.count(",circle,"), 40);
        VERIFY_CONTAINS(cli("run a.png --step circles --device " + serialDevice(), firstLoses).report,
                        "failed its self-test: circles");
    }

    void passedSelfTestIsCached()
    {
        const QStringList logged = withFault("none") << "FAULT_LOG=built.txt";
        const auto programsBuiltBy = [&](const QString& arguments) {
            tempDir().write("built.txt", QByteArray());
            cli(arguments, logged);
            return tempDir().read("built.txt").count('\n');
        };
        programsBuiltBy("run a.png");
        const auto alone = programsBuiltBy("run a.png --step noise --out b.npy --verify");
        QCOMPARE_GT(programsBuiltBy("run a.png --step noise --out b.npy"), alone);
        QCOMPARE(programsBuiltBy("run a.png --step noise --out b.npy"), alone);
    }

    void gpuWithOpenCl11IsNamedAndNeverUsed()
    {
        const QStringList old = withFault("clover", "basic pthread") << "FAULT_DEVICE=" + serialDevice();
        const ProcessResult automatic = cli("run a.png", old);
        VERIFY_CONTAINS(automatic.report, "exit 0: Warning: " + serialDevice());
        VERIFY_CONTAINS(automatic.report, "has only OpenCL 1.1 Mesa 22.3.6, and Ocellus needs OpenCL 1.2");
        VERIFY_CONTAINS(automatic.report, "Device: " + parallelDevice());
        for (const ProcessResult& refused : {cli("run a.png --device gpu", old), cli("run a.png --require-gpu", old),
                                             cli("run a.png", withFault("clover"))}) {
            VERIFY_CONTAINS(refused.report, "exit 3");
            VERIFY_CONTAINS(refused.report, "has only OpenCL 1.1");
        }
        VERIFY_CONTAINS(cli("devices", withFault("clover")).output, "It cannot be used: its driver");
    }

    void thirdPartyNvidiaDriverGetsDefaultTuning()
    {
        const auto optionsWith = [&](const QString& table) {
            tempDir().write("built.txt", QByteArray());
            cli("run a.png --step invert --out b.png --verify", withFault("nouveau") << "FAULT_LOG=built.txt"
                                                                                     << "OCELLUS_SHAPES=" + table);
            return tempDir().read("built.txt");
        };
        const QByteArray chosen = optionsWith("");
        QCOMPARE(chosen, optionsWith("default"));
        QVERIFY(chosen != optionsWith("nvidia"));
    }

    void outOfResourcesFallsBackToTiles()
    {
        tempDir().write("large.npy", randomImage({300, 200}, SampleType::UInt16));
        cli("run large.npy --step invert --out whole.npy");
        for (const char* fault : {"resources", "late-resources"}) {
            VERIFY_CONTAINS(
                cli(QString("run large.npy --step invert --out %1.npy").arg(fault), withFault(fault)).report, "exit 0");
            QCOMPARE(tempDir().read(QString("%1.npy").arg(fault)), tempDir().read("whole.npy"));
        }
        // A context that refuses even the smallest buffer is lost, so smaller tiles are not tried.
        const ProcessResult broken = cli("run large.npy --step invert --out b.npy", withFault("broken"));
        VERIFY_CONTAINS(broken.report, "exit 3");
        VERIFY_CONTAINS(broken.report, "The OpenCL device failed: clCreateBuffer gave error -5");
    }
};

OCELLUS_SUITE(faulty_devices, FaultyDevicesTest);

} // namespace
} // namespace ocellus::test

#include "faulty_devices_test.moc"
