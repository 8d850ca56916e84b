#include "app/cli/commands.h"
#include "app/cli/device_choice.h"
#include "app/cli/json.h"
#include "engine/diagnostics/bench/benchmark.h"
#include "engine/diagnostics/bench/tuner.h"
#include "ui/render/batch_renderer.h"

namespace ocellus::cli {
namespace {

Json medianOf(const std::optional<bench::Timing>& timing)
{
    return timing ? Json(timing->median) : Json();
}

std::string_view nameOf(bench::BenchResult::Bound bound, const std::array<std::string_view, 3>& names)
{
    return names.at(static_cast<std::size_t>(bound));
}

Json asJson(const bench::BenchResult& result)
{
    const bench::BenchMeasurement& measured = result.measured;
    if (!measured.mismatch.empty())
        return {{"name", result.name}, {"fault", measured.mismatch}};
    Json kernels = Json::object();
    for (const bench::KernelTime& kernel : measured.kernels)
        kernels[std::string(kernel.name)] = kernel.milliseconds;
    return {{"name", result.name},
            {"width", measured.shape.width},
            {"height", measured.shape.height},
            {"runs", measured.timing.runs},
            {"median-ms", measured.timing.median},
            {"min-ms", measured.timing.min},
            {"p95-ms", measured.timing.p95},
            {"found", measured.found},
            {"kernel-ms", kernels},
            {"frames-per-second", result.framesPerSecond()},
            {"floor-ms", result.rooflineMs},
            {"limit", nameOf(result.bound, {"memory", "arithmetic", "transfers"})},
            {"share-of-limit", result.fractionOfPeak()},
            {"opencv", result.baseline},
            {"opencv-cpu-ms", medianOf(result.openCvOnCpu)},
            {"opencv-opencl-ms", medianOf(result.openCvOnOpenCl)}};
}

template <typename... Cells>
void printRow(const Cells&... cells)
{
    print(fmt::format("{:<19}{:>11}{:>11}{:>11}{:>11}{:>7}{:>9}{:>10}{:>10}{:>12}{:>11}\n", cells...));
}

void printResult(const bench::BenchResult& result)
{
    const bench::BenchMeasurement& measured = result.measured;
    const auto time = [](double milliseconds) { return fmt::format("{:.3f}", milliseconds); };
    const auto baseline = [&](const std::optional<bench::Timing>& timing) {
        return timing ? time(timing->median) : "";
    };
    printRow(result.name, fmt::format("{}x{}", measured.shape.width, measured.shape.height),
             time(measured.timing.median), time(measured.timing.min), time(measured.timing.p95), measured.timing.runs,
             measured.found > 0 ? std::to_string(measured.found) : "",
             fmt::format("{:.0f}% {}", 100 * result.fractionOfPeak(), nameOf(result.bound, {"mem", "fma", "i/o"})),
             measured.frames > 1 ? fmt::format("{:.1f}", result.framesPerSecond()) : "", baseline(result.openCvOnCpu),
             baseline(result.openCvOnOpenCl));
}

void tuneDevice(const opencl::DeviceInfo& device, const BenchOptions& options, const std::stop_token& stop)
{
    if (!options.cases.empty())
        throw Error(ErrorKind::Usage, "--tune chooses its own cases, so do not name any");
    Json trials = Json::array();
    const auto note = [&](const bench::TuningTrial& trial) {
        const bool isRejected = !trial.rejection.empty();
        trials.push_back({{"section", trial.section},
                          {"shapes", trial.parameters},
                          {"median-ms", isRejected ? Json() : Json(trial.milliseconds)},
                          {"rejection", trial.rejection}});
        if (!options.asJson)
            print(fmt::format("{:<27}{:>10} {} {}{}\n", trial.section,
                              isRejected ? "rejected" : fmt::format("{:.3f}", trial.milliseconds),
                              trial.isBestSoFar ? '*' : ' ',
                              trial.parameters.empty() ? "as shipped" : bench::describe(trial.parameters),
                              isRejected ? ": " + trial.rejection : ""));
    };
    const std::optional<opencl::TuningTable> winners =
        bench::tune(device, bench::tuningSearchesFor(device), note, stop);
    if (winners && options.asJson)
        printJson({{"device", device.name},
                   {"driver", device.driver},
                   {"trials", trials},
                   {"winners", *winners},
                   {"file", opencl::tuningFileOf(device)}});
    else if (winners)
        print(fmt::format("Kernels with faster parameters: {}. Saved in {}\n", winners->size(),
                          opencl::tuningFileOf(device)));
}

} // namespace

void bench(const BenchOptions& options, const std::stop_token& stop)
{
    const std::vector<bench::BenchCase> cases = bench::benchCases(options.cases, options.images);
    const opencl::DeviceInfo device = chooseOneDevice(options.device);
    Console console;
    console.info("Device: " + device.name);
    if (options.tunes) {
        tuneDevice(device, options, stop);
        return;
    }

    bench::Benchmark benchmark(
        device, options.skipsOpenCv ? bench::Benchmark::Baselines::Skipped : bench::Benchmark::Baselines::Timed, stop,
        &render::batchRenderer);
    const std::optional<bench::PeakThroughput> peakThroughput = benchmark.peakThroughput();
    if (!peakThroughput)
        return;
    console.info(fmt::format("Peak throughput: {:.0f} GB/s and {:.0f} GFLOP/s. OpenCV is version {}.",
                             peakThroughput->bytesPerSecond / 1e9, peakThroughput->flopsPerSecond / 1e9,
                             bench::openCvVersion()));
    if (!options.asJson)
        printRow("case", "size", "median ms", "min ms", "p95 ms", "runs", "found", "of limit", "frames/s", "OpenCV CPU",
                 "OpenCV CL");
    int wrong = 0;
    Json rows = Json::array();
    for (const bench::BenchCase& benchCase : cases) {
        const std::optional<bench::BenchResult> result = benchmark.run(benchCase);
        if (!result)
            return;
        rows.push_back(asJson(*result));
        if (!result->measured.mismatch.empty()) {
            console.warn(fmt::format("{} was not timed: {}", result->name, result->measured.mismatch));
            ++wrong;
        } else if (!options.asJson) {
            printResult(*result);
        }
    }
    if (options.asJson) {
        printJson({{"device", device.name},
                   {"driver", device.driver},
                   {"bytes-per-second", peakThroughput->bytesPerSecond},
                   {"flops-per-second", peakThroughput->flopsPerSecond},
                   {"opencv-version", bench::openCvVersion()},
                   {"cases", rows}});
    }
    if (wrong > 0)
        throw Error(ErrorKind::Device, "{} of {} cases gave a wrong result on {}", wrong, cases.size(), device.name);
}

} // namespace ocellus::cli
