#include "engine/diagnostics/bench/tuner.h"

#include "engine/base/embedded.h"
#include "engine/base/paths.h"
#include "engine/diagnostics/bench/bench_measurement.h"
#include "engine/diagnostics/bench/bench_validator.h"
#include "engine/platform/files.h"
#include "engine/runtime/executor.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <filesystem>

namespace ocellus::bench {
namespace {

/// Times the shipped defaults first. Returns empty parameters if they win.
opencl::TuningParameters bestOf(const TuningSearch& search, opencl::DeviceInfo device,
                                const std::function<void(const TuningTrial&)>& onTrial, const std::stop_token& stop)
{
    // A smaller gain is within the measurement noise.
    constexpr double clearlyFaster = 0.97;
    const Image image = search.benchCase.image();
    const BenchValidator validator(search.benchCase, image);
    std::vector<opencl::TuningParameters> all{opencl::TuningParameters()};
    all.insert(all.end(), search.candidates.begin(), search.candidates.end());
    TuningTrial best{.milliseconds = INFINITY};
    for (const opencl::TuningParameters& parameters : all) {
        TuningTrial trial{search.section, parameters};
        try {
            device.trialTuning = opencl::toJson({{search.section, parameters}});
            runtime::Executor executor(device);
            const std::optional<BenchMeasurement> measured =
                measureCase(executor, search.benchCase, image, validator, stop);
            if (!measured)
                break;
            trial.milliseconds = measured->timing.median;
            trial.rejection = measured->mismatch;
            trial.isBestSoFar = trial.rejection.empty() &&
                                trial.milliseconds < best.milliseconds * (best.parameters.empty() ? clearlyFaster : 1);
        } catch (const Error& error) {
            trial.rejection = error.what();
        }
        best = trial.isBestSoFar ? trial : best;
        onTrial(trial);
    }
    return best.parameters;
}

} // namespace

std::vector<TuningSearch> tuningSearchesFor(const opencl::DeviceInfo& device)
{
    const char* kind = opencl::Tuning(device).tableName() == "cpu" ? "cpu" : "gpu";
    const auto json =
        nlohmann::json::parse(std::ranges::find(tuningFiles(), "tuning/search.json", &EmbeddedFile::name)->text);
    std::vector<TuningSearch> searches;
    for (const nlohmann::json& entry : json) {
        const std::string benchCase = entry.at("case");
        TuningSearch search{entry.at("section"), benchCases(std::span(&benchCase, 1)).at(0)};
        for (const nlohmann::json& values : entry.value(kind, nlohmann::json::array())) {
            opencl::TuningParameters& parameters = search.candidates.emplace_back();
            for (std::size_t i = 0; i < values.size(); ++i)
                parameters[entry.at("shapes").at(i)] = values[i];
        }
        if (!search.candidates.empty())
            searches.push_back(std::move(search));
    }
    return searches;
}

std::optional<opencl::TuningTable> tune(const opencl::DeviceInfo& device, std::span<const TuningSearch> searches,
                                        const std::function<void(const TuningTrial&)>& onTrial,
                                        const std::stop_token& stop)
{
    // Open the file first, so that an unwritable folder fails before the long search.
    const std::string path = opencl::tuningFileOf(device);
    std::error_code ignored;
    std::filesystem::create_directories(folderOf(path), ignored);
    platform::StagedFile file(path);

    opencl::TuningTable winners;
    for (const TuningSearch& search : searches) {
        if (opencl::TuningParameters best = bestOf(search, device, onTrial, stop); !best.empty())
            winners[search.section] = std::move(best);
        if (stop.stop_requested())
            return std::nullopt;
    }
    file.append(opencl::toJson(winners));
    file.commit();
    return winners;
}

std::string describe(const opencl::TuningParameters& parameters)
{
    std::string text;
    for (const auto& [name, size] : parameters)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, size);
    return text;
}

} // namespace ocellus::bench
