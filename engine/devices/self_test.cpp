#include "engine/devices/self_test.h"

#include "engine/cl/tuning.h"
#include "engine/core/child_process.h"
#include "engine/core/files.h"
#include "engine/devices/census.h"
#include "engine/devices/drivers.h"
#include "engine/devices/families.h"
#include "engine/devices/records.h"
#include "engine/run/executor.h"
#include "engine/run/still_frames.h"
#include "engine/verify/verify.h"

namespace ocellus {
namespace {

/// Other kernel shapes make other kernels.
std::string keyOfForcedShapes()
{
    const char* shapes = std::getenv("OCELLUS_SHAPES");
    return shapes ? shapes + stampOf(shapes) : "";
}

std::string keyOfWholeTest(const DeviceInfo& device)
{
    return keyOf(device, "self-test") + keyOfForcedShapes();
}

/// An OpenCL layer counts as a part of the driver, and any variable may steer it.
std::string keyOfPass(const DeviceInfo& device, std::size_t family)
{
    return fmt::format("{}\n{}\n{}\n{}", keyOf(device, fmt::format("passed {}", kernelFamilies()[family].name)),
                       keyOfForcedShapes(), stampOf(tunedShapesFile(device)),
                       std::getenv("OPENCL_LAYERS") ? keyOfCircumstances() : "");
}

Patience patienceFor(std::size_t family, const std::stop_token& stop)
{
    constexpr int compilingFactor = 10;
    return {probeLimit() * (family == 0 ? 1 : compilingFactor), [stop] { return stop.stop_requested(); }};
}

FamilyResult testInChild(ChildProcess& child, const DeviceInfo& device, std::size_t family, const Patience& patience)
{
    FamilyResult result{std::string(kernelFamilies()[family].name)};
    try {
        Message answer = child.ask(Message::of(Service::TestDevice, device.index, family), patience);
        result.fault = answer.take<std::string>();
        result.isInconclusive = answer.take<bool>();
        if (result.fault.empty())
            remember(keyOfPass(device, family), {});
    } catch (const ChildLost& lost) {
        result = {result.family, fmt::format("its driver {}.", lost.what()), true};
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

std::optional<std::vector<FamilyResult>> runSelfTest(const DeviceInfo& device,
                                                     const std::function<void(const FamilyResult&)>& onResult,
                                                     const std::stop_token& stop)
{
    ChildProcess child;
    std::vector<FamilyResult> results;
    for (std::size_t family = 0; family < countFamilies(); ++family) {
        // What cannot even copy would only hang or crash again and again.
        if (family == 1 && results.front().isFatal)
            break;
        results.push_back(testInChild(child, device, family, patienceFor(family, stop)));
        if (stop.stop_requested())
            return std::nullopt;
        if (onResult)
            onResult(results.back());
    }
    remember(keyOfWholeTest(device), Message::of(results));
    return results;
}

std::vector<FamilyResult> lastSelfTestOf(const DeviceInfo& device)
{
    std::optional<Message> record = recall(keyOfWholeTest(device));
    return record ? record->take<std::vector<FamilyResult>>() : std::vector<FamilyResult>();
}

std::optional<FamilyResult> knownFaultOf(const DeviceInfo& device)
{
    for (FamilyResult result : lastSelfTestOf(device)) {
        if (!result.fault.empty()) {
            result.fault += " That was an earlier test, which \"ocellus-cli devices --self-test\" repeats.";
            result.isFatal = false;
            return result;
        }
    }
    const std::string key = keyOf(device, "passed") + keyOfCircumstances();
    if (recall(key))
        return std::nullopt;
    ChildProcess child;
    const FamilyResult first = testInChild(child, device, 0, {probeLimit()});
    if (!first.fault.empty())
        return first;
    remember(key, {});
    return std::nullopt;
}

std::optional<FamilyResult> testUntestedFamilies(const DeviceInfo& device, const std::set<std::size_t>& families,
                                                 const std::stop_token& stop,
                                                 const std::function<void(int, int)>& onProgress)
{
    // The simulator would take hours.
    if (device.platform == "Oclgrind")
        return std::nullopt;
    std::set<std::size_t> untested = families;
    std::erase_if(untested, [&](std::size_t family) { return recall(keyOfPass(device, family)).has_value(); });
    const auto total = static_cast<int>(untested.size());
    ChildProcess child;
    std::optional<FamilyResult> failure;
    int done = 0;
    for (const std::size_t family : untested) {
        if (stop.stop_requested() || (failure && !failure->isInconclusive))
            break;
        onProgress(done++, total);
        if (FamilyResult result = testInChild(child, device, family, patienceFor(family, stop)); !result.fault.empty())
            failure = std::move(result);
    }
    if (done > 0)
        onProgress(total, total);
    return failure;
}

std::string describePassedOver(const DeviceInfo& device, const FamilyResult& failure)
{
    return fmt::format("{} is passed over, since it failed its self-test: {}", device.label, failure.describe());
}

Error noDevicePassed(std::span<const std::string> warnings)
{
    return {Fault::Device,
            "No OpenCL device passed its self-test. Update its driver, and run \"ocellus-cli devices --self-test\".{}",
            asLines(warnings)};
}

std::string warningForNamedDevice(const DeviceInfo& device, const FamilyResult& failure)
{
    if (failure.isFatal)
        throw Error(Fault::Device, "The OpenCL device {} cannot be used: {}", device.label, failure.describe());
    return fmt::format("{} failed its self-test: {}", device.label, failure.describe());
}

Message serveSelfTest(Message& request)
{
    DeviceInfo device = listDevices().at(request.take<int>());
    device.poisonsMemory = true;
    Executor executor(device);
    std::string obstacle;
    for (const auto& [step, frames] : kernelFamilies()[request.take<std::size_t>()].makeCases()) {
        try {
            const Verification trial{
                std::make_shared<StillFrames>(frames), {0, static_cast<int>(frames.size())}, {step}};
            const StepVerdict verdict = verify(executor, trial).value().at(0);
            if (verdict.outcome != StepVerdict::Outcome::Agrees)
                return Message::of(fmt::format("{} differs from its reference: {}.", verdict.operation, verdict.detail),
                                   false);
        } catch (const Error& error) {
            if (error.isBreakdown())
                throw;
            obstacle = error.what();
        }
    }
    return Message::of(obstacle, !obstacle.empty());
}

} // namespace ocellus
