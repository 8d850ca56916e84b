#include "engine/diagnostics/devices/device_speed.h"

#include "engine/diagnostics/bench/bench_measurement.h"
#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/diagnostics/devices/drivers.h"
#include "engine/diagnostics/devices/result_cache.h"
#include "engine/platform/child_process.h"
#include "engine/runtime/executor.h"

namespace ocellus {

DeviceSpeed measureSpeed(const DeviceInfo& device, const std::stop_token& stop)
{
    try {
        IpcMessage answer = ChildProcess().call(IpcMessage::of(ChildRequest::MeasureDeviceSpeed, device.index),
                                                {2 * probeTimeout(), [&] { return stop.stop_requested(); }});
        storeCachedResult(deviceCacheKey(device, "speed"), answer);
        return answer.take<DeviceSpeed>();
    } catch (const ChildProcessError& childError) {
        throw Error(ErrorKind::Device, "its OpenCL driver {}", childError.what());
    }
}

std::optional<DeviceSpeed> cachedSpeedOf(const DeviceInfo& device)
{
    std::optional<IpcMessage> record = loadCachedResult(deviceCacheKey(device, "speed"));
    return record ? std::optional(record->take<DeviceSpeed>()) : std::nullopt;
}

IpcMessage serveSpeedTest(IpcMessage& request)
{
    Executor executor(listDevices().at(request.take<int>()));
    const BenchCase copy = benchCases(std::vector<std::string>{"limit-memory"}).front();
    const auto timeOf = [&](const Image& image) {
        const BenchMeasurement measured = measureCase(executor, copy, image, {copy, image}, {}).value();
        if (!measured.mismatch.empty())
            throw Error(ErrorKind::Device, "its OpenCL driver corrupts copied data: {}", measured.mismatch);
        return measured.timing.median / 1000;
    };
    const Image large = copy.image();
    const double launch = timeOf(large.cropped(Box::of({16, 1})));
    const double whole = timeOf(large);
    return IpcMessage::of(
        DeviceSpeed{2 * static_cast<double>(large.bytes().size()) / std::max(whole - launch, whole / 2), launch});
}

} // namespace ocellus
