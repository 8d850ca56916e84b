#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "engine/bench/measure.h"
#include "engine/run/executor.h"

namespace ocellus::cli {
namespace {

Json asJson(const std::string& name, const Measurement& measured)
{
    Json kernels = Json::object();
    for (const KernelTime& kernel : measured.kernels)
        kernels[std::string(kernel.name)] = kernel.milliseconds;
    return {{"name", name},           {"width", measured.shape.width}, {"height", measured.shape.height},
            {"runs", measured.runs},  {"median-ms", measured.median},  {"min-ms", measured.least},
            {"p95-ms", measured.p95}, {"found", measured.found},       {"kernel-ms", kernels}};
}

} // namespace

void bench(const BenchOptions& options, const std::stop_token& stop)
{
    const std::vector<BenchCase> cases = benchCases(options.cases, options.pictures);
    Console console;
    Executor executor(chooseDevice(listDevices(), options.device));
    console.say("Device: " + executor.device().name);

    if (!options.asJson)
        print(fmt::format("{:<14}{:>11}{:>11}{:>11}{:>11}{:>7}{:>9}\n", "case", "size", "median ms", "min ms", "p95 ms",
                          "runs", "found"));
    Json rows = Json::array();
    for (const BenchCase& benchCase : cases) {
        const std::optional<Measurement> measured = measure(executor, benchCase, stop);
        if (!measured)
            return;
        rows.push_back(asJson(benchCase.name, *measured));
        if (!options.asJson) {
            print(fmt::format("{:<14}{:>11}{:>11.3f}{:>11.3f}{:>11.3f}{:>7}{:>9}\n", benchCase.name,
                              fmt::format("{}x{}", measured->shape.width, measured->shape.height), measured->median,
                              measured->least, measured->p95, measured->runs,
                              measured->found > 0 ? std::to_string(measured->found) : ""));
        }
    }
    if (options.asJson)
        printJson({{"device", executor.device().name}, {"driver", executor.device().driver}, {"cases", rows}});
}

} // namespace ocellus::cli
