#include "engine/diagnostics/bench/accuracy.h"

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/device_choice.h"
#include "engine/runtime/executor.h"

namespace ocellus::cli {

void accuracy(const std::string& device, int seed, const std::stop_token& stop)
{
    Console console;
    runtime::Executor executor(chooseOneDevice(device));
    console.info("Device: " + executor.device().name);
    print(fmt::format("{:<22}{:>9}{:>10}{:>9}{:>10}\n", "scene", "Ocellus", "error px", "OpenCV", "error px"));
    const auto printRow = [](const bench::AccuracyRow& row) {
        print(fmt::format("{:<22}{:>9.4g}{:>10.2f}{:>9.4g}{:>10.2f}  {}\n", row.scene, row.ours.score, row.ours.error,
                          row.theirs.score, row.theirs.error, row.baseline));
    };
    bench::measureAccuracy(executor, seed, printRow, stop);
}

} // namespace ocellus::cli
