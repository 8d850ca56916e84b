#include "engine/diagnostics/devices/device_speed.h"

#include "engine/diagnostics/bench/bench_measurement.h"
#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/diagnostics/devices/drivers.h"
#include "engine/diagnostics/devices/result_cache.h"
#include "engine/diagnostics/devices/services.h"
#include "engine/platform/remote_function.h"
#include "engine/platform/worker.h"
#include "engine/runtime/executor.h"

namespace ocellus::devices {
namespace {

DeviceSpeed measureInThisProcess(int device)
{
    runtime::Executor executor(opencl::listDevices().at(device));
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
    return {2 * static_cast<double>(large.bytes().size()) / std::max(whole - launch, whole / 2), launch};
}

constexpr platform::RemoteFunction measureInWorker{"speed", measureInThisProcess};

} // namespace

DeviceSpeed measureSpeed(const opencl::DeviceInfo& device, const std::stop_token& stop)
{
    try {
        platform::Worker worker;
        const DeviceSpeed speed =
            measureInWorker(worker, {2 * probeTimeout(), [&] { return stop.stop_requested(); }}, device.index);
        storeCachedResult(deviceCacheKey(device, "speed"), platform::toBytes(speed));
        return speed;
    } catch (const platform::WorkerError& failure) {
        throw Error(ErrorKind::Device, "its OpenCL driver {}", failure.what());
    }
}

std::optional<DeviceSpeed> cachedSpeedOf(const opencl::DeviceInfo& device)
{
    const std::optional<std::string> record = loadCachedResult(deviceCacheKey(device, "speed"));
    return record ? std::optional(platform::fromBytes<DeviceSpeed>(*record)) : std::nullopt;
}

platform::Services::value_type speedTestService()
{
    return measureInWorker.service();
}

} // namespace ocellus::devices
