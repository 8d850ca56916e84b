#include "engine/base/buffer_pool.h"
#include "engine/diagnostics/devices/drivers.h"
#include "engine/opencl/device_info.h"
#include "engine/opencl/event.h"
#include "engine/opencl/tuning.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

using namespace std::chrono_literals;

std::vector<opencl::DeviceInfo> threeDevices()
{
    return {
        {.index = 0, .type = opencl::DeviceType::Cpu, .name = "Big CPU", .computeUnits = 128, .clockMegahertz = 4000},
        {.index = 1,
         .type = opencl::DeviceType::Gpu,
         .name = "Built-in 770",
         .sharesHostMemory = true,
         .computeUnits = 96,
         .clockMegahertz = 1500},
        {.index = 2, .type = opencl::DeviceType::Gpu, .name = "Card 4090", .computeUnits = 20, .clockMegahertz = 1500}};
}

class DeviceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void adviceNamesTheDriverForEachAdapter()
    {
        const std::vector<platform::GraphicsAdapter> adapters{
            {"Intel(R) UHD Graphics 630", 0x8086}, {"VMware SVGA 3D", 0x15AD}, {"Radeon RX 6600", 0x1002}};
        const std::vector<std::string> advice = devices::adviseOnDrivers(adapters);
        QCOMPARE(advice.size(), 2U);
        VERIFY_CONTAINS(advice[0].c_str(), "UHD Graphics 630, install Intel's graphics driver");
        VERIFY_CONTAINS(advice[1].c_str(), "Radeon RX 6600, install AMD Software");
    }

    void isChosenBySpec()
    {
        for (const auto& [spec, index] :
             {std::pair("auto", 2), {"GPU", 2}, {"cpu", 0}, {"1", 1}, {"built", 1}, {"4090", 2}})
            QCOMPARE(opencl::chooseDevice(threeDevices(), spec).index, index);
    }

    void severalAreSortedBestFirstWithoutDuplicates()
    {
        const auto indicesFor = [](const char* spec) {
            QList<int> indices;
            for (const opencl::DeviceInfo& device : opencl::chooseDevices(threeDevices(), spec))
                indices << device.index;
            return indices;
        };
        QCOMPARE(indicesFor("all"), (QList{2, 1, 0}));
        QCOMPARE(indicesFor("cpu, 4090,2"), (QList{2, 0}));
        VERIFY_CONTAINS(errorOf([&] { indicesFor("0,7"); }), "3: No OpenCL device matches \"7\"");
        VERIFY_CONTAINS(errorOf([&] { indicesFor("0,"); }), "2: --device");
    }

    void isNeverReplacedByAnother()
    {
        const std::vector<opencl::DeviceInfo> onlyCpu{threeDevices().front()};
        QCOMPARE(opencl::chooseDevice(onlyCpu, "auto").index, 0);
        VERIFY_CONTAINS(errorOf([&] { opencl::chooseDevice(onlyCpu, "gpu"); }), "3: No OpenCL device matches \"gpu\"");
        VERIFY_CONTAINS(errorOf([] { opencl::chooseDevice(threeDevices(), "7"); }), "3: No OpenCL device");
        VERIFY_CONTAINS(errorOf([] { opencl::chooseDevice({}, "auto"); }), "to run on the CPU");
    }

    void deviceBelowOpenCl12IsNeverChosen()
    {
        std::vector<opencl::DeviceInfo> devices = threeDevices();
        devices[1].openclVersion = "OpenCL 1.2 ";
        devices[2].openclVersion = "OpenCL 1.1 Mesa 22.3.6";
        devices[2].platform = "Clover";
        QCOMPARE(opencl::chooseDevice(devices, "auto").index, 1);
        QCOMPARE(opencl::chooseDevice(devices, "gpu").index, 1);
        QCOMPARE(opencl::chooseDevices(devices, "all").size(), 2U);
        VERIFY_CONTAINS(errorOf([&] { opencl::chooseDevices(devices, "0,4090"); }), "Clover, has only OpenCL 1.1");
        for (const char* spec : {"auto", "all", "gpu"})
            VERIFY_CONTAINS(errorOf([&] { opencl::chooseDevices(std::span(devices).last(1), spec); }), "ROCm");
    }

    void makersTuningNeedsItsOwnDriver()
    {
        const auto tableOf = [](const char* platform) {
            return opencl::Tuning(
                       {.type = opencl::DeviceType::Gpu, .vendor = "NVIDIA Corporation", .platform = platform})
                .tableName();
        };
        QCOMPARE(tableOf("NVIDIA CUDA"), "nvidia");
        QCOMPARE(tableOf("AMD Accelerated Parallel Processing"), "amd");
        QCOMPARE(tableOf("Intel(R) OpenCL HD Graphics"), "intel");
        QCOMPARE(tableOf("rusticl"), "default");
        QCOMPARE(tableOf("Portable Computing Language"), "default");
    }

    void cpuTuningIsNotUsedWithMesa()
    {
        const auto tableOf = [](const char* platform) {
            return opencl::Tuning({.type = opencl::DeviceType::Cpu, .platform = platform}).tableName();
        };
        QCOMPARE(tableOf("Portable Computing Language"), "cpu");
        QCOMPARE(tableOf("rusticl"), "default");
    }

    void deviceTimesAreConvertedToHostClock()
    {
        // The host read its clock 7 µs before the first command was queued, and 2 µs before the second.
        const Clock::time_point host = Clock::now();
        const std::array<opencl::TimedCommand, 2> commands{
            {{{.start = host}, {9'007'000, 9'010'000, 9'040'000}},
             {{.start = host + 20us}, {9'022'000, 9'040'000, 9'100'000}}}};
        const std::vector<Span> spans = opencl::onHostClock(commands, host + 200us);
        QVERIFY(!spans[0].estimated && spans[0].start == host + 8us && spans[0].duration() == 30us);
        QVERIFY(spans[1].start == spans[0].end && spans[1].duration() == 60us);
    }

    void invalidDeviceTimesAreMarkedEstimated()
    {
        const Clock::time_point host = Clock::now();
        for (const opencl::DeviceTimes times :
             {opencl::DeviceTimes{0, 2, 3}, {5000, 9000, 8000}, {5000, 6000, 9'000'000'000}}) {
            const Span span =
                opencl::onHostClock(std::array{opencl::TimedCommand{{.start = host}, times}}, host + 1ms).front();
            QVERIFY(span.estimated && span.start == host && span.end == host + 1ms);
        }
    }

    void bufferPoolReusesOnlyReleasedBuffers()
    {
        int made = 0;
        const auto pool =
            std::make_shared<BufferPool<int>>([&](std::size_t) { return std::make_unique<int>(++made); }, 100);
        std::shared_ptr<int> first = pool->acquire(60);
        QCOMPARE(*pool->acquire(60), 2);
        first.reset();
        QCOMPARE(*pool->acquire(60), 1);
        QCOMPARE(pool->heldBytes(), 120U);
        QCOMPARE(*pool->acquire(10), 3);
        QCOMPARE(pool->heldBytes(), 70U);
    }
};

OCELLUS_SUITE(device, DeviceTest);

} // namespace
} // namespace ocellus::test

#include "device_test.moc"
