#include "engine/diagnostics/devices/self_test.h"

#include "engine/diagnostics/devices/device_discovery.h"
#include "engine/diagnostics/devices/drivers.h"
#include "engine/diagnostics/devices/kernel_families.h"
#include "engine/diagnostics/devices/result_cache.h"
#include "engine/diagnostics/devices/services.h"
#include "engine/diagnostics/verify/verify.h"
#include "engine/opencl/tuning.h"
#include "engine/platform/environment.h"
#include "engine/platform/files.h"
#include "engine/platform/remote_function.h"
#include "engine/platform/worker.h"
#include "engine/runtime/executor.h"
#include "engine/runtime/memory_frame_source.h"

namespace ocellus::devices {
namespace {

/// Different tuning parameters compile to different kernels, so they are part of the key.
std::string forcedTuningKey()
{
    const std::optional<std::string> forced = platform::environmentVariable("OCELLUS_SHAPES");
    return forced ? *forced + platform::fileStampOf(*forced) : "";
}

std::string fullTestKey(const opencl::DeviceInfo& device)
{
    return deviceCacheKey(device, "self-test") + forcedTuningKey();
}

/// An OpenCL layer counts as part of the driver, and any environment variable may affect it.
std::string passCacheKey(const opencl::DeviceInfo& device, std::size_t family)
{
    return fmt::format("{}\n{}\n{}\n{}",
                       deviceCacheKey(device, fmt::format("passed {}", kernelFamilies()[family].name)),
                       forcedTuningKey(), platform::fileStampOf(opencl::tuningFileOf(device)),
                       platform::environmentVariable("OPENCL_LAYERS") ? environmentCacheKey() : "");
}

platform::WaitOptions waitOptionsFor(std::size_t family, const std::stop_token& stop)
{
    constexpr int compilingFactor = 10;
    return {probeTimeout() * (family == 0 ? 1 : compilingFactor), [stop] { return stop.stop_requested(); }};
}

FamilyResult testFamily(int deviceIndex, std::size_t family)
{
    runtime::Executor executor(opencl::listDevices().at(deviceIndex));
    FamilyResult result{std::string(kernelFamilies()[family].name)};
    for (const auto& [step, frames] : kernelFamilies()[family].makeCases()) {
        try {
            const verify::VerifyRequest trial{
                std::make_shared<runtime::MemoryFrameSource>(frames), {0, static_cast<int>(frames.size())}, {step}};
            const verify::StepVerdict verdict = verify::verify(executor, trial).value().at(0);
            if (verdict.outcome != verify::StepVerdict::Outcome::Agrees)
                return {result.family,
                        fmt::format("{} differs from its reference: {}.", verdict.operation, verdict.detail)};
        } catch (const Error& error) {
            if (error.isDeviceLost())
                throw;
            result.fault = error.what();
            result.isInconclusive = true;
        }
    }
    return result;
}

constexpr platform::RemoteFunction testFamilyInWorker{"self-test", testFamily};

FamilyResult testInWorker(platform::Worker& worker, const opencl::DeviceInfo& device, std::size_t family,
                          const platform::WaitOptions& waitOptions)
{
    FamilyResult result{std::string(kernelFamilies()[family].name)};
    try {
        result = testFamilyInWorker(worker, waitOptions, device.index, family);
        if (result.fault.empty())
            storeCachedResult(passCacheKey(device, family), {});
    } catch (const platform::WorkerError& failure) {
        result = {result.family, fmt::format("its driver {}.", failure.what()), true};
    } catch (const Error& error) {
        result.fault = error.what();
    }
    return result;
}

} // namespace

std::size_t countFamilies()
{
    return kernelFamilies().size();
}

std::optional<std::vector<FamilyResult>> runSelfTest(const opencl::DeviceInfo& device,
                                                     const std::function<void(const FamilyResult&)>& onResult,
                                                     const std::stop_token& stop)
{
    platform::Worker worker;
    std::vector<FamilyResult> results;
    for (std::size_t family = 0; family < countFamilies(); ++family) {
        // A driver that hangs or crashes on transfers would do so for every other family too.
        if (family == 1 && results.front().isFatal)
            break;
        results.push_back(testInWorker(worker, device, family, waitOptionsFor(family, stop)));
        if (stop.stop_requested())
            return std::nullopt;
        if (onResult)
            onResult(results.back());
    }
    storeCachedResult(fullTestKey(device), platform::toBytes(results));
    return results;
}

std::vector<FamilyResult> lastSelfTestOf(const opencl::DeviceInfo& device)
{
    const std::optional<std::string> record = loadCachedResult(fullTestKey(device));
    return record ? platform::fromBytes<std::vector<FamilyResult>>(*record) : std::vector<FamilyResult>();
}

std::optional<FamilyResult> knownFailureOf(const opencl::DeviceInfo& device)
{
    for (FamilyResult result : lastSelfTestOf(device)) {
        if (!result.fault.empty()) {
            result.fault += " That was an earlier test, which \"ocellus-cli devices --self-test\" repeats.";
            result.isFatal = false;
            return result;
        }
    }
    const std::string key = deviceCacheKey(device, "passed") + environmentCacheKey();
    if (loadCachedResult(key))
        return std::nullopt;
    platform::Worker worker;
    FamilyResult first = testInWorker(worker, device, 0, {probeTimeout()});
    if (!first.fault.empty())
        return first;
    storeCachedResult(key, {});
    return std::nullopt;
}

std::optional<FamilyResult> testUntestedFamilies(const opencl::DeviceInfo& device,
                                                 const std::set<std::size_t>& families, const std::stop_token& stop,
                                                 const std::function<void(int, int)>& onProgress)
{
    // The simulator would take hours.
    if (device.platform == "Oclgrind")
        return std::nullopt;
    std::set<std::size_t> untested = families;
    std::erase_if(untested,
                  [&](std::size_t family) { return loadCachedResult(passCacheKey(device, family)).has_value(); });
    const auto total = static_cast<int>(untested.size());
    platform::Worker worker;
    std::optional<FamilyResult> failure;
    int done = 0;
    for (const std::size_t family : untested) {
        if (stop.stop_requested() || (failure && !failure->isInconclusive))
            break;
        onProgress(done++, total);
        if (FamilyResult result = testInWorker(worker, device, family, waitOptionsFor(family, stop));
            !result.fault.empty())
            failure = std::move(result);
    }
    if (done > 0)
        onProgress(total, total);
    return failure;
}

std::string describeSkippedDevice(const opencl::DeviceInfo& device, const FamilyResult& failure)
{
    return fmt::format("{} is skipped, since it failed its self-test: {}", device.label, failure.describe());
}

Error noDevicePassed(std::span<const std::string> warnings)
{
    return {ErrorKind::Device,
            "No OpenCL device passed its self-test. Update its driver, and run \"ocellus-cli devices --self-test\".{}",
            asLines(warnings)};
}

std::string warningForNamedDevice(const opencl::DeviceInfo& device, const FamilyResult& failure)
{
    if (failure.isFatal)
        throw Error(ErrorKind::Device, "The OpenCL device {} cannot be used: {}", device.label, failure.describe());
    return fmt::format("{} failed its self-test: {}", device.label, failure.describe());
}

platform::Services::value_type selfTestService()
{
    return testFamilyInWorker.service();
}

} // namespace ocellus::devices
