#include "engine/document/pipeline_file.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/document/json_file.h"
#include "engine/platform/file_system.h"
#include "engine/platform/files.h"

#include <filesystem>

namespace ocellus::document {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pipelineFormat = "ocellus-pipeline";
constexpr int formatVersion = 1;

struct ToJson {
    std::string folder;

    Json operator()(std::monostate /*none*/) const { return nullptr; }
    Json operator()(const Length& length) const { return length.text(); }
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

    Json operator()(const FileName& file) const { return relativePath(platform::realPath(file.path), folder); }
    Json operator()(const LoadedImage& image) const { return (*this)(FileName{image.path}); }
    Json operator()(const KernelText& kernel) const { return (*this)(FileName{kernel.path}); }
    Json operator()(const LoadedKernel& kernel) const { return (*this)(FileName{formatValue(kernel)}); }
};

Json toJson(const Pipeline& pipeline, const std::string& path)
{
    return {{"format", pipelineFormat}, {"version", formatVersion}, {"steps", stepsToJson(pipeline, path)}};
}

/// A list of rows, or one row.
Matrix matrixOf(const Json& json)
{
    const bool isRow = json.empty() || !json.front().is_array();
    Matrix matrix{.columns = static_cast<int>(isRow ? json.size() : json.front().size())};
    for (const Json& row : isRow ? Json::array({json}) : json) {
        if (!row.is_array() || std::ssize(row) != matrix.columns)
            throw Error(ErrorKind::Usage, "row {} of the weights is not as long as the first", matrix.rows + 1);
        for (const Json& cell : row) {
            const std::optional<double> weight = parseNumber(textOf(cell));
            if (!weight)
                throw Error(ErrorKind::Usage, "{:.40} in the weights is not a number", dump(cell, -1));
            matrix.values.push_back(*weight);
        }
        ++matrix.rows;
    }
    return matrix;
}

Value valueOf(const Setting& setting, const Json& json, const std::string& folder)
{
    if (json.is_null() && std::holds_alternative<std::monostate>(setting.defaultValue))
        return {};
    if (json.is_array() && (setting.kind == Setting::Kind::Matrix || setting.kind == Setting::Kind::Numbers))
        return matrixOf(json);
    if (json.is_boolean())
        return json.get<bool>();
    const std::string text = textOf(json);
    if (!setting.takesFile())
        return setting.parse(text);

    std::error_code ignored;
    if (json.is_string() && fs::is_regular_file(joinPath(folder, text), ignored))
        return FileName{joinPath(folder, text)};
    Value value = setting.parse(text);
    if (auto* file = std::get_if<FileName>(&value))
        file->path = joinPath(folder, replaced(file->path, "\\", "/")); // As saved on Windows
    return value;
}

Step stepOf(Catalogue catalogue, const Json& json, const std::string& folder)
{
    if (!json.is_object() || !json.contains("op") || !json["op"].is_string())
        throw Error(ErrorKind::Usage, "it needs an \"op\" that names an operation");
    Step step{.operation = &findOperation(catalogue, trimmed(json["op"].get_ref<const std::string&>()))};
    for (const auto& [key, value] : json.items()) {
        if (key == "enabled" && !value.is_boolean())
            throw Error(ErrorKind::Usage, "enabled must be true or false");
        if (key == "enabled") {
            step.enabled = value.get<bool>();
        } else if (key != "op") {
            const Setting setting = step.operation->setting(key);
            step.settings.set(setting, valueOf(setting, value, folder));
        }
    }
    step.check();
    return step;
}

} // namespace

Json stepsToJson(const Pipeline& pipeline, const std::string& path)
{
    const ToJson convert{platform::realPath(folderOf(path))};
    Json steps = Json::array();
    for (const Step& step : pipeline) {
        Json& object = steps.emplace_back(Json{{"op", step.operation->name}});
        if (!step.enabled)
            object["enabled"] = false;
        for (const Setting& setting : step.allSettings()) {
            const Json value = std::visit(convert, step.settings.valueOf(setting));
            if (!value.is_null() && (step.settings.has(setting.name) || setting.isRelevant(step.settings)))
                object[std::string(setting.name)] = value;
        }
    }
    return steps;
}

Pipeline stepsFromJson(Catalogue catalogue, const Json& steps, const std::string& path)
{
    Pipeline pipeline;
    for (const Json& step : steps) {
        try {
            pipeline.push_back(stepOf(catalogue, step, folderOf(path)));
        } catch (const Error& error) {
            throw error.withContext(fmt::format("step {}", pipeline.size() + 1));
        }
    }
    return pipeline;
}

std::string formatPipeline(const Pipeline& pipeline, const std::string& path)
{
    return dump(toJson(pipeline, path), -1);
}

Pipeline parsePipeline(Catalogue catalogue, std::string_view text, const std::string& path)
{
    Json json = parseJson(text);
    if (!json.is_object() || json["format"] != pipelineFormat || !json["steps"].is_array())
        throw Error(ErrorKind::Usage, R"(a pipeline needs "format": "{}" and a list of "steps")", pipelineFormat);
    checkVersion(json, "pipeline", pipelineFormat, formatVersion);
    return stepsFromJson(catalogue, json["steps"], path);
}

Pipeline loadPipeline(Catalogue catalogue, const std::string& path)
{
    return platform::whileReading(path, [&] { return parsePipeline(catalogue, readDocument(path), path); });
}

void savePipeline(const Pipeline& pipeline, const std::string& path)
{
    platform::StagedFile file(path);
    file.append(dump(toJson(pipeline, path), 2) + "\n");
    file.commit();
}

Pipeline pipelineFromArguments(Catalogue catalogue, std::span<const std::vector<std::string>> steps,
                               const std::string& path)
{
    if (!path.empty() && !steps.empty())
        throw Error(ErrorKind::Usage, "Give either --pipeline or --step, not both");
    Pipeline pipeline = path.empty() ? Pipeline{} : loadPipeline(catalogue, path);
    for (const std::vector<std::string>& words : steps)
        pipeline.push_back(parseStep(catalogue, words));
    return pipeline;
}

} // namespace ocellus::document
