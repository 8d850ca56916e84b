#include "tests/support/suite.h"
#include "tests/support/tables.h"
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
        QVERIFY(!controllers().previews.preview() && !controllers().devices.currentDevice());
    }

    void deviceThatFailsSelfTestIsSkipped()
    {
        QTRY_VERIFY_WITH_TIMEOUT(controllers().devices.currentDevice(), timeoutMs);
        const opencl::DeviceInfo faulty = *controllers().devices.currentDevice();
        qputenv("FAULT_DEVICE", faulty.name.c_str());
        findThreeDroplets();
        QCOMPARE(shapesIn<Circle>(preview().result.detections).size(), 3U);
        QVERIFY(controllers().devices.currentDevice()->index != faulty.index);
        QVERIFY(user().waitForText("is skipped, since it failed its self-test: circles"));
    }
};

OCELLUS_SUITE(first_run, FirstRunTest);

} // namespace
} // namespace ocellus::test

#include "first_run_test.moc"
