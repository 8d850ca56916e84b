#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "engine/diagnostics/samples/samples.h"

#include <fmt/ranges.h>

namespace ocellus::cli {

void sample(const std::string& name, const std::string& path)
{
    if (name.empty()) {
        for (const samples::Sample& each : samples::samples()) {
            std::string steps;
            for (const std::vector<std::string>& step : each.steps)
                steps += fmt::format(" --step {}", fmt::join(step, " "));
            print(fmt::format("{:<10}{:<26}try{}\n", each.name, each.summary, steps));
        }
        return;
    }
    const samples::Sample& chosen = samples::findSample(name);
    const std::string target = path.empty() ? chosen.fileName() : path;
    chosen.write(target);
    print(target + "\n");
}

} // namespace ocellus::cli
