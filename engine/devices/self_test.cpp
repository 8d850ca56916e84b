#include "engine/devices/self_test.h"

#include "engine/core/child_process.h"
#include "engine/core/opencv_view.h"
#include "engine/core/text.h"
#include "engine/devices/drivers.h"
#include "engine/devices/records.h"
#include "engine/ops/operation.h"
#include "engine/run/executor.h"
#include "engine/run/still_frames.h"
#include "engine/samples/scenes.h"
#include "engine/verify/verify.h"

#include <opencv2/core.hpp>

namespace ocellus {
namespace {

// Awkward sizes, so that no group is full.
constexpr Shape grey{203, 157};
constexpr Shape colour{203, 157, 3};

std::vector<Image> leaves()
{
    return {drawLeaves(colour, 1)};
}

std::vector<Image> droplets()
{
    return {drawDroplets(grey, scatterCircles(grey, 6, 10, 24, 1), 1)};
}

std::vector<Image> fibres()
{
    return {drawFibres(grey, std::vector<Segment>{{15, 20, 180, 60}, {30, 140, 150, 80}}, 1)};
}

std::vector<Image> descriptors()
{
    cv::Mat1f rows(302, 64);
    cv::RNG(1).fill(rows, cv::RNG::NORMAL, 0, 1);
    for (int row = 0; row < rows.rows; ++row)
        cv::normalize(rows.row(row), rows.row(row));
    return {imageOf(rows)};
}

std::vector<Image> stack()
{
    return {drawLeaves({37, 29}, 1), drawLeaves({37, 29}, 2), drawLeaves({37, 29}, 3)};
}

struct Family {
    std::string_view name;
    std::vector<Image> (*draw)();
    std::vector<std::vector<std::string>> steps;
};

const std::vector<Family>& families()
{
    static const std::vector<Family> all{
        {"transfers", droplets, {{"invert"}}},
        {"preparation", leaves, {{"median"}, {"resize"}, {"background"}, {"channel"}, {"threshold"}}},
        {"filters",
         leaves,
         {{"gaussian"},
          {"convolve", "weights=[1 2 3; 4 5 7; 9 8 6]"},
          {"convolve", "weights=[1 2 3; 4 5 7; 9 8 6]", "method=fourier"}}},
        {"formulas and noise", droplets, {{"expression", "formula=sqrt(v) + x / 3"}, {"noise"}}},
        {"edges", leaves, {{"canny", "low=50", "high=150"}}},
        {"circles", droplets, {{"circles"}}},
        {"lines", fibres, {{"lines"}, {"segments"}}},
        {"features", leaves, {{"features", "export-descriptors=true"}}},
        {"matching", descriptors, {{"two-nearest"}}},
        {"volumes", stack, {{"gaussian-3d"}, {"project", "method=mean"}}}};
    return all;
}

FamilyResult testInChild(ChildProcess& child, const DeviceInfo& device, std::size_t family, const Patience& patience)
{
    FamilyResult result{std::string(families().at(family).name)};
    try {
        result.fault = child.ask(Message::of(Service::TestDevice, device.index, family), patience).take<std::string>();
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
    return families().size();
}

std::optional<std::vector<FamilyResult>> runSelfTest(const DeviceInfo& device,
                                                     const std::function<void(const FamilyResult&)>& onResult,
                                                     const std::stop_token& stop)
{
    constexpr int compilingFactor = 10;
    ChildProcess child;
    std::vector<FamilyResult> results;
    for (std::size_t family = 0; family < countFamilies(); ++family) {
        // What cannot even copy would only hang or crash again and again.
        if (family == 1 && results.front().isFatal)
            break;
        results.push_back(testInChild(child, device, family, {probeLimit() * (family == 0 ? 1 : compilingFactor), [&] {
                                                                  return stop.stop_requested();
                                                              }}));
        if (stop.stop_requested())
            return std::nullopt;
        if (onResult)
            onResult(results.back());
    }
    remember(keyOf(device, "self-test"), Message::of(results));
    return results;
}

std::vector<FamilyResult> lastSelfTestOf(const DeviceInfo& device)
{
    std::optional<Message> record = recall(keyOf(device, "self-test"));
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

Message serveSelfTest(Message& request)
{
    DeviceInfo device = listDevices().at(request.take<int>());
    device.poisonsMemory = true;
    const Family& family = families().at(request.take<std::size_t>());
    Verification trial{std::make_shared<StillFrames>(family.draw())};
    trial.frames = {0, trial.source->frameCount()};
    for (const std::vector<std::string>& words : family.steps)
        trial.pipeline.push_back(parseStep(std::array{&operationNamed(words.front()).info}, words));

    Executor executor(device);
    const std::vector<StepVerdict> verdicts = verify(executor, trial).value();
    for (const StepVerdict& verdict : verdicts) {
        if (verdict.outcome != StepVerdict::Outcome::Agrees)
            return Message::of(fmt::format("{} differs from its reference: {}.", verdict.operation, verdict.detail));
    }
    return Message::of(std::string());
}

} // namespace ocellus
