#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "engine/ops/operation.h"

#include <fmt/core.h>

namespace ocellus::cli {
namespace {

std::string_view roleOf(const OperationInfo& operation)
{
    constexpr std::array names{"filter", "detector", "volume step"};
    return names.at(static_cast<std::size_t>(operation.role));
}

std::string defaultOf(const Setting& setting)
{
    return setting.takesFile() || setting.kind == Setting::Kind::Text ? "none" : formatValue(setting.defaultValue);
}

Json describe(const Setting& setting)
{
    constexpr std::array kindNames{"number", "number", "integer", "flag", "choice", "table", "picture", "text", "file"};
    Json json{
        {"name", setting.name}, {"type", kindNames.at(static_cast<std::size_t>(setting.kind))}, {"default", nullptr}};
    if (const auto* number = std::get_if<double>(&setting.defaultValue))
        json["default"] = *number;
    if (const auto* flag = std::get_if<bool>(&setting.defaultValue))
        json["default"] = *flag;
    if (const auto* word = std::get_if<std::string>(&setting.defaultValue))
        json["default"] = *word;
    if (setting.range.min < setting.range.max)
        json["range"] = {setting.range.min, setting.range.max};
    if (!setting.options.empty())
        json["choices"] = setting.options;
    json["unit"] = setting.unit;
    json["help"] = setting.help;
    return json;
}

Json asJson(const OperationInfo& operation)
{
    Json json{{"name", operation.name},
              {"role", roleOf(operation)},
              {"summary", operation.summary},
              {"settings", Json::array()}};
    for (const Setting& setting : operation.settings)
        json["settings"].push_back(describe(setting));
    return json;
}

std::string asText(const OperationInfo& operation)
{
    std::string text = fmt::format("{} ({})\n  {}\n", operation.name, roleOf(operation), operation.summary);
    for (const Setting& setting : operation.settings) {
        text += fmt::format("    {:<20}{}\n    {:<20}Takes {}. Default: {}.\n", setting.name, setting.help, "",
                            setting.describeAllowed(), defaultOf(setting));
    }
    return text + "\n";
}

std::string asMarkdown(const OperationInfo& operation)
{
    std::string text = fmt::format("\n## `{}`\n\n**{}** in the window. A {}. {}\n", operation.name, operation.label,
                                   roleOf(operation), operation.summary);
    if (!operation.settings.empty())
        text += "\n| Setting | In the window | Takes | Default | Meaning |\n|---|---|---|---|---|\n";
    for (const Setting& setting : operation.settings)
        text += fmt::format("| `{}` | {} | {} | {} | {} |\n", setting.name, setting.label, setting.describeAllowed(),
                            defaultOf(setting), setting.help);
    return text;
}

} // namespace

void ops(const std::string& name, ListFormat format)
{
    std::vector<const OperationInfo*> chosen(ops::catalogue().begin(), ops::catalogue().end());
    if (!name.empty())
        chosen = {&findOperation(ops::catalogue(), name)};

    if (format == ListFormat::Json) {
        Json list = Json::array();
        for (const OperationInfo* operation : chosen)
            list.push_back(asJson(*operation));
        printJson(list);
        return;
    }
    if (format == ListFormat::Markdown) {
        print("# Operations\n\nA filter replaces the image. A detector adds detections and passes the image on. A "
              "volume step works on all the frames together.\n"
              "[Methods](methods.md) says how each works.\n`ocellus-cli ops --markdown` writes this page.\n");
    }
    for (const OperationInfo* operation : chosen)
        print(format == ListFormat::Text ? asText(*operation) : asMarkdown(*operation));
}

} // namespace ocellus::cli
