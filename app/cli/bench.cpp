#include "app/cli/commands.h"
#include "app/cli/device_choice.h"
#include "app/cli/json.h"
#include "engine/bench/benchmark.h"
#include "engine/bench/tuner.h"

namespace ocellus::cli {
namespace {

Json medianOf(const std::optional<Timing>& timing)
{
    return timing ? Json(timing->median) : Json();
}

Json asJson(const BenchResult& result)
{
    const Measurement& measured = result.measured;
    if (!measured.fault.empty())
        return {{"name", result.name}, {"fault", measured.fault}};
    Json kernels = Json::object();
    for (const KernelTime& kernel : measured.kernels)
        kernels[std::string(kernel.name)] = kernel.milliseconds;
    return {{"name", result.name},
            {"width", measured.shape.width},
            {"height", measured.shape.height},
            {"runs", measured.timing.runs},
            {"median-ms", measured.timing.median},
            {"min-ms", measured.timing.least},
            {"p95-ms", measured.timing.p95},
            {"found", measured.found},
            {"kernel-ms", kernels},
            {"frames-per-second", result.framesPerSecond()},
            {"floor-ms", result.floor},
            {"limit", result.bound == BenchResult::Bound::Bandwidth ? "memory" : "arithmetic"},
            {"share-of-limit", result.shareOfLimit()},
            {"opencv", result.peer},
            {"opencv-cpu-ms", medianOf(result.peerOnCpu)},
            {"opencv-opencl-ms", medianOf(result.peerOnOpenCl)}};
}

template <typename... Cells>
void printRow(const Cells&... cells)
{
    print(fmt::format("{:<14}{:>11}{:>11}{:>11}{:>11}{:>7}{:>9}{:>10}{:>10}{:>12}{:>11}\n", cells...));
}

void printResult(const BenchResult& result)
{
    const Measurement& measured = result.measured;
    const auto time = [](double milliseconds) { return fmt::format("{:.3f}", milliseconds); };
    const auto peer = [&](const std::optional<Timing>& timing) { return timing ? time(timing->median) : ""; };
    printRow(result.name, fmt::format("{}x{}", measured.shape.width, measured.shape.height),
             time(measured.timing.median), time(measured.timing.least), time(measured.timing.p95), measured.timing.runs,
             measured.found > 0 ? std::to_string(measured.found) : "",
             fmt::format("{:.0f}% {}", 100 * result.shareOfLimit(),
                         result.bound == BenchResult::Bound::Bandwidth ? "mem" : "fma"),
             measured.frames > 1 ? fmt::format("{:.1f}", result.framesPerSecond()) : "", peer(result.peerOnCpu),
             peer(result.peerOnOpenCl));
}

void tuneDevice(const DeviceInfo& device, const BenchOptions& options, const std::stop_token& stop)
{
    if (!options.cases.empty())
        throw Error(Fault::Usage, "--tune goes through cases of its own, so give it none");
    Json trials = Json::array();
    const auto note = [&](const Trial& trial) {
        const bool isRejected = !trial.rejection.empty();
        trials.push_back({{"section", trial.section},
                          {"shapes", trial.shapes},
                          {"median-ms", isRejected ? Json() : Json(trial.milliseconds)},
                          {"rejection", trial.rejection}});
        if (!options.asJson)
            print(fmt::format("{:<27}{:>10} {} {}{}\n", trial.section,
                              isRejected ? "rejected" : fmt::format("{:.3f}", trial.milliseconds),
                              trial.leads ? '*' : ' ', trial.shapes.empty() ? "as shipped" : describe(trial.shapes),
                              isRejected ? ": " + trial.rejection : ""));
    };
    const std::optional<ShapeTable> winners = tune(device, shapeSearchesFor(device.type), note, stop);
    if (winners && options.asJson)
        printJson({{"device", device.name},
                   {"driver", device.driver},
                   {"trials", trials},
                   {"winners", *winners},
                   {"file", tunedShapesFile(device)}});
    else if (winners)
        print(fmt::format("Faster shapes: {}. They are kept in {}\n", winners->size(), tunedShapesFile(device)));
}

} // namespace

void bench(const BenchOptions& options, const std::stop_token& stop)
{
    const std::vector<BenchCase> cases = benchCases(options.cases, options.pictures);
    const DeviceInfo device = oneDeviceFor(options.device);
    Console console;
    console.say("Device: " + device.name);
    if (options.tunes) {
        tuneDevice(device, options, stop);
        return;
    }

    Benchmark benchmark(device, options.skipsPeers ? Benchmark::Peers::LeftOut : Benchmark::Peers::Timed, stop);
    const std::optional<DeviceLimits> limits = benchmark.limits();
    if (!limits)
        return;
    console.say(fmt::format("It copies {:.0f} GB/s and computes {:.0f} GFLOP/s. OpenCV is version {}.",
                            limits->bytesPerSecond / 1e9, limits->flopsPerSecond / 1e9, openCvVersion()));
    if (!options.asJson)
        printRow("case", "size", "median ms", "min ms", "p95 ms", "runs", "found", "of limit", "frames/s", "OpenCV CPU",
                 "OpenCV CL");
    int wrong = 0;
    Json rows = Json::array();
    for (const BenchCase& benchCase : cases) {
        const std::optional<BenchResult> result = benchmark.run(benchCase);
        if (!result)
            return;
        rows.push_back(asJson(*result));
        if (!result->measured.fault.empty()) {
            console.warn(fmt::format("{} was not timed: {}", result->name, result->measured.fault));
            ++wrong;
        } else if (!options.asJson) {
            printResult(*result);
        }
    }
    if (options.asJson) {
        printJson({{"device", device.name},
                   {"driver", device.driver},
                   {"bytes-per-second", limits->bytesPerSecond},
                   {"flops-per-second", limits->flopsPerSecond},
                   {"opencv-version", openCvVersion()},
                   {"cases", rows}});
    }
    if (wrong > 0)
        throw Error(Fault::Device, "{} of {} cases gave a wrong answer on {}", wrong, cases.size(), device.name);
}

} // namespace ocellus::cli
