#include "engine/diagnostics/devices/device_speed.h"

#include "engine/diagnostics/bench/bench_measurement.h"
#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/diagnostics/devices/drivers.h"
#include "engine/diagnostics/devices/result_cache.h"
#include "engine/platform/child_process.h"
#include "engine/runtime/executor.h"

namespace ocellus::devices {

DeviceSpeed measureSpeed(const opencl::DeviceInfo& device, const std::stop_token& stop)
{
    try {
        platform::IpcMessage answer = platform::ChildProcess().call(
            platform::IpcMessage::of(platform::ChildRequest::MeasureDeviceSpeed, device.index),
            {2 * probeTimeout(), [&] { return stop.stop_requested(); }});
        storeCachedResult(deviceCacheKey(device, "speed"), answer);
        return answer.take<DeviceSpeed>();
    } catch (const platform::ChildProcessError& childError) {
        throw Error(ErrorKind::Device, "its OpenCL driver {}", childError.what());
    }
}

std::optional<DeviceSpeed> cachedSpeedOf(const opencl::DeviceInfo& device)
{
    std::optional<platform::IpcMessage> record = loadCachedResult(deviceCacheKey(device, "speed"));
    return record ? std::optional(record->take<DeviceSpeed>()) : std::nullopt;
}

platform::IpcMessage serveSpeedTest(platform::IpcMessage& request)
{
    runtime::Executor executor(opencl::listDevices().at(request.take<int>()));
    const bench::BenchCase copy = bench::benchCases(std::vector<std::string>{"limit-memory"}).front();
    const auto timeOf = [&](const Image& image) {
        const bench::BenchMeasurement measured = bench::measureCase(executor, copy, image, {copy, image}, {}).value();
        if (!measured.mismatch.empty())
            throw Error(ErrorKind::Device, "its OpenCL driver corrupts copied data: {}", measured.mismatch);
        return measured.timing.median / 1000;
    };
    const Image large = copy.image();
    const double launch = timeOf(large.cropped(Box::of({16, 1})));
    const double whole = timeOf(large);
    return platform::IpcMessage::of(
        DeviceSpeed{2 * static_cast<double>(large.bytes().size()) / std::max(whole - launch, whole / 2), launch});
}

} // namespace ocellus::devices
