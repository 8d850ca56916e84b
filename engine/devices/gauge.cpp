#include "engine/devices/gauge.h"

#include "engine/bench/answer.h"
#include "engine/bench/measure.h"
#include "engine/core/child_process.h"
#include "engine/devices/drivers.h"
#include "engine/devices/records.h"
#include "engine/run/executor.h"

namespace ocellus {

DeviceSpeed measureSpeed(const DeviceInfo& device, const std::stop_token& stop)
{
    try {
        Message answer = ChildProcess().ask(Message::of(Service::GaugeDevice, device.index),
                                            {2 * probeLimit(), [&] { return stop.stop_requested(); }});
        remember(keyOf(device, "speed"), answer);
        return answer.take<DeviceSpeed>();
    } catch (const ChildLost& lost) {
        throw Error(Fault::Device, "its OpenCL driver {}", lost.what());
    }
}

std::optional<DeviceSpeed> knownSpeedOf(const DeviceInfo& device)
{
    std::optional<Message> record = recall(keyOf(device, "speed"));
    return record ? std::optional(record->take<DeviceSpeed>()) : std::nullopt;
}

Message serveGauge(Message& request)
{
    Executor executor(listDevices().at(request.take<int>()));
    const BenchCase copy = benchCases(std::vector<std::string>{"limit-memory"}).front();
    const auto timeOf = [&](const Image& picture) {
        const Measurement measured = measure(executor, copy, picture, {copy, picture}, {}).value();
        if (!measured.fault.empty())
            throw Error(Fault::Device, "its OpenCL driver copies wrongly: {}", measured.fault);
        return measured.timing.median / 1000;
    };
    const Image large = copy.picture();
    const double launch = timeOf(large.cut(Box::of({16, 1})));
    const double whole = timeOf(large);
    return Message::of(
        DeviceSpeed{2 * static_cast<double>(large.bytes().size()) / std::max(whole - launch, whole / 2), launch});
}

} // namespace ocellus
