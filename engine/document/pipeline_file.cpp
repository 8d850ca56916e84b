#include "engine/document/pipeline_file.h"

#include "engine/core/files.h"
#include "engine/core/text.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <set>

namespace ocellus {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view formatName = "ocellus-pipeline";
constexpr int formatVersion = 1;

struct ToJson {
    fs::path folder;

    Json operator()(std::monostate /*none*/) const { return nullptr; }
    Json operator()(bool flag) const { return flag; }
    Json operator()(const std::string& word) const { return word; }

    Json operator()(double number) const
    {
        const bool whole = number == std::floor(number) && std::abs(number) < 1e15;
        return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
    }

    Json operator()(const Matrix& matrix) const
    {
        Json rows = Json::array();
        for (int row = 0; row < matrix.rows; ++row) {
            for (int column = 0; column < matrix.columns; ++column)
                rows[row].push_back((*this)(matrix.at(row, column)));
        }
        return rows;
    }

    Json operator()(const FileName& file) const { return fs::proximate(fs::absolute(file.path), folder).string(); }
    Json operator()(const LoadedPicture& picture) const { return (*this)(FileName{picture.path}); }
};

Json toJson(const Pipeline& pipeline, const std::string& path)
{
    const ToJson convert{fs::absolute(path).parent_path()};
    Json steps = Json::array();
    for (const Step& step : pipeline) {
        Json& object = steps.emplace_back(Json{{"op", step.operation->name}});
        if (!step.enabled)
            object["enabled"] = false;
        for (const Setting& setting : step.operation->settings) {
            const Json value = std::visit(convert, step.settings.valueOf(setting));
            if (!value.is_null() && (step.settings.has(setting.name) || setting.isRelevant(step.settings)))
                object[std::string(setting.name)] = value;
        }
    }
    return {{"format", formatName}, {"version", formatVersion}, {"steps", steps}};
}

std::string dump(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string textOf(const Json& json)
{
    return json.is_string() ? json.get<std::string>() : dump(json, -1);
}

/// A list of rows, or one row.
Matrix matrixOf(const Json& json)
{
    const bool isRow = json.empty() || !json.front().is_array();
    Matrix matrix{.columns = static_cast<int>(isRow ? json.size() : json.front().size())};
    for (const Json& row : isRow ? Json::array({json}) : json) {
        if (!row.is_array() || std::ssize(row) != matrix.columns)
            throw Error(Fault::Usage, "row {} of the weights is not as long as the first", matrix.rows + 1);
        for (const Json& cell : row) {
            const std::optional<double> weight = parseNumber(textOf(cell));
            if (!weight)
                throw Error(Fault::Usage, "{:.40} in the weights is not a number", dump(cell, -1));
            matrix.values.push_back(*weight);
        }
        ++matrix.rows;
    }
    return matrix;
}

Value valueOf(const Setting& setting, const Json& json, const fs::path& folder)
{
    if (json.is_null() && std::holds_alternative<std::monostate>(setting.fallback))
        return {};
    if (json.is_array() && setting.kind == Setting::Kind::Table)
        return matrixOf(json);
    if (json.is_boolean())
        return json.get<bool>();
    const std::string text = textOf(json);
    if (setting.kind != Setting::Kind::Table && setting.kind != Setting::Kind::Picture)
        return setting.parse(text);

    std::error_code ignored;
    if (json.is_string() && fs::is_regular_file(folder / text, ignored))
        return FileName{folder / text};
    Value value = setting.parse(text);
    if (auto* file = std::get_if<FileName>(&value))
        file->path = folder / replaced(file->path, "\\", "/"); // As saved on Windows
    return value;
}

Step stepOf(Catalogue catalogue, const Json& json, const fs::path& folder)
{
    if (!json.is_object() || !json.contains("op") || !json["op"].is_string())
        throw Error(Fault::Usage, "it needs an \"op\" that names an operation");
    Step step{.operation = &findOperation(catalogue, trimmed(json["op"].get_ref<const std::string&>()))};
    for (const auto& [key, value] : json.items()) {
        if (key == "enabled" && !value.is_boolean())
            throw Error(Fault::Usage, "enabled must be true or false");
        if (key == "enabled") {
            step.enabled = value.get<bool>();
        } else if (key != "op") {
            const Setting& setting = step.operation->setting(key);
            step.settings.set(setting, valueOf(setting, value, folder));
        }
    }
    step.check();
    return step;
}

Json parseJson(std::string_view text)
{
    // The parser would let the last of two equal keys win in silence, and would follow any depth.
    constexpr int deepest = 16;
    std::vector<std::set<std::string>> keys(deepest + 2);
    const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > deepest)
            throw Error(Fault::Usage, "it is nested more than {} deep", deepest);
        if (event == Json::parse_event_t::object_start)
            keys[depth + 1].clear();
        if (event == Json::parse_event_t::key && !keys[depth].insert(parsed.get<std::string>()).second)
            throw Error(Fault::Usage, "{} is given twice", dump(parsed, -1));
        return true;
    };
    try {
        return Json::parse(text, watch, true, true);
    } catch (const Json::parse_error& error) {
        const std::string_view message = error.what();
        const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
        throw Error(Fault::Usage, "line {}: this is not JSON: {:.200}", line, message.substr(message.find(": ") + 2));
    } catch (const Json::exception& error) {
        throw Error(Fault::Usage, "this is not JSON: {:.200}", error.what());
    }
}

} // namespace

std::string formatPipeline(const Pipeline& pipeline, const std::string& path)
{
    return dump(toJson(pipeline, path), -1);
}

Pipeline parsePipeline(Catalogue catalogue, std::string_view text, const std::string& path)
{
    Json json = parseJson(text);
    if (!json.is_object() || json["format"] != formatName || !json["steps"].is_array())
        throw Error(Fault::Usage, R"(a pipeline needs "format": "{}" and a list of "steps")", formatName);
    const double version = parseNumber(textOf(json["version"])).value_or(0);
    if (version > formatVersion) {
        throw Error(Fault::Usage, "it is version {} of {}, and this Ocellus reads up to version {}. Update Ocellus.",
                    version, formatName, formatVersion);
    }
    if (version != formatVersion)
        throw Error(Fault::Usage, "a pipeline needs \"version\": {}", formatVersion);

    Pipeline pipeline;
    for (const Json& step : json["steps"]) {
        try {
            pipeline.push_back(stepOf(catalogue, step, fs::path(path).parent_path()));
        } catch (const Error& error) {
            throw error.within(fmt::format("step {}", pipeline.size() + 1));
        }
    }
    return pipeline;
}

Pipeline loadPipeline(Catalogue catalogue, const std::string& path)
{
    constexpr std::size_t largestFile = 128'000'000;
    return whileReading(path,
                        [&] { return parsePipeline(catalogue, decodeText(InputFile(path).all(largestFile)), path); });
}

void savePipeline(const Pipeline& pipeline, const std::string& path)
{
    StagedFile file(path);
    file.append(dump(toJson(pipeline, path), 2) + "\n");
    file.commit();
}

Pipeline pipelineFromArguments(Catalogue catalogue, std::span<const std::vector<std::string>> steps,
                               const std::string& path)
{
    if (!path.empty() && !steps.empty())
        throw Error(Fault::Usage, "Give either --pipeline or --step, not both");
    Pipeline pipeline = path.empty() ? Pipeline{} : loadPipeline(catalogue, path);
    for (const std::vector<std::string>& words : steps)
        pipeline.push_back(parseStep(catalogue, words));
    return pipeline;
}

} // namespace ocellus
