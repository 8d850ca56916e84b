#include "engine/bench/tuner.h"

#include "engine/bench/answer.h"
#include "engine/bench/measure.h"
#include "engine/core/embedded.h"
#include "engine/core/files.h"
#include "engine/run/executor.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <filesystem>

namespace ocellus {
namespace {

/// Tries the shipped shapes first. Empty if those win.
Shapes bestOf(const ShapeSearch& search, DeviceInfo device, const std::function<void(const Trial&)>& onTrial,
              const std::stop_token& stop)
{
    // Anything less is within the noise.
    constexpr double clearlyFaster = 0.97;
    const Image picture = search.judge.picture();
    const Answer answer(search.judge, picture);
    std::vector<Shapes> all{Shapes()};
    all.insert(all.end(), search.candidates.begin(), search.candidates.end());
    Trial best{.milliseconds = INFINITY};
    for (const Shapes& shapes : all) {
        Trial trial{search.section, shapes};
        try {
            device.trialShapes = toJson({{search.section, shapes}});
            Executor executor(device);
            const std::optional<Measurement> measured = measure(executor, search.judge, picture, answer, stop);
            if (!measured)
                break;
            trial.milliseconds = measured->timing.median;
            trial.rejection = measured->fault;
            trial.leads = trial.rejection.empty() &&
                          trial.milliseconds < best.milliseconds * (best.shapes.empty() ? clearlyFaster : 1);
        } catch (const Error& error) {
            trial.rejection = error.what();
        }
        best = trial.leads ? trial : best;
        onTrial(trial);
    }
    return best.shapes;
}

} // namespace

std::vector<ShapeSearch> shapeSearchesFor(DeviceType type)
{
    const auto json =
        nlohmann::json::parse(std::ranges::find(tuningFiles(), "tuning/search.json", &EmbeddedFile::name)->text);
    std::vector<ShapeSearch> searches;
    for (const nlohmann::json& entry : json) {
        const std::string judge = entry.at("case");
        ShapeSearch search{entry.at("section"), benchCases(std::span(&judge, 1)).at(0)};
        for (const nlohmann::json& values :
             entry.value(type == DeviceType::Cpu ? "cpu" : "gpu", nlohmann::json::array())) {
            Shapes& shapes = search.candidates.emplace_back();
            for (std::size_t i = 0; i < values.size(); ++i)
                shapes[entry.at("shapes").at(i)] = values[i];
        }
        if (!search.candidates.empty())
            searches.push_back(std::move(search));
    }
    return searches;
}

std::optional<ShapeTable> tune(const DeviceInfo& device, std::span<const ShapeSearch> searches,
                               const std::function<void(const Trial&)>& onTrial, const std::stop_token& stop)
{
    // Opened first, so that a folder that cannot be written is known before the long search.
    const std::filesystem::path path = tunedShapesFile(device);
    std::error_code ignored;
    std::filesystem::create_directories(path.parent_path(), ignored);
    StagedFile file(path);

    ShapeTable winners;
    for (const ShapeSearch& search : searches) {
        if (Shapes best = bestOf(search, device, onTrial, stop); !best.empty())
            winners[search.section] = std::move(best);
        if (stop.stop_requested())
            return std::nullopt;
    }
    file.append(toJson(winners));
    file.commit();
    return winners;
}

std::string describe(const Shapes& shapes)
{
    std::string text;
    for (const auto& [name, size] : shapes)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, size);
    return text;
}

} // namespace ocellus
