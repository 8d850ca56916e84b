#include "tests/support/suite.h"
#include "tests/ui/fixture.h"

namespace ocellus::test {
namespace {

/// CTest sets up the faulty layer, with which a device loses circles.
class FirstRunTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        if (qgetenv("FAULT") != "lose")
            QSKIP("CTest sets up the faulty layer");
    }

    void nothingIsShownWithoutWorkingDevice()
    {
        user().drop(tempDir().write("drops.png", threeDroplets()));
        user().addStep("Circles");
        QVERIFY(user().waitForText("No OpenCL device passed its self-test"));
        QVERIFY(!engine().preview() && !engine().currentDevice());
    }

    void deviceThatFailsSelfTestIsSkipped()
    {
        QTRY_VERIFY_WITH_TIMEOUT(engine().currentDevice(), timeoutMs);
        const opencl::DeviceInfo faulty = *engine().currentDevice();
        qputenv("FAULT_DEVICE", faulty.name.c_str());
        findThreeDroplets();
        QCOMPARE(preview().result.detections.circles->size(), 3U);
        QVERIFY(engine().currentDevice()->index != faulty.index);
        QVERIFY(user().waitForText("is skipped, since it failed its self-test: circles"));
    }
};

OCELLUS_SUITE(first_run, FirstRunTest);

} // namespace
} // namespace ocellus::test

#include "first_run_test.moc"
