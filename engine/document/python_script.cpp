#include "engine/document/python_script.h"

#include "engine/analysis/regions.h"
#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/document/command.h"
#include "engine/document/json_file.h"

#include <fmt/ranges.h>

namespace ocellus::document {
namespace {

/// JSON's escapes are all valid in Python.
std::string pythonString(std::string_view text)
{
    return dump(text, -1);
}

std::string pythonValue(const Value& value)
{
    if (const auto* flag = std::get_if<bool>(&value))
        return *flag ? "True" : "False";
    const std::string text = formatValue(value);
    return std::holds_alternative<double>(value) ? text
                                                 : pythonString(isFilePath(value) ? normalAbsolutePath(text) : text);
}

/// A kernel's arguments are passed as a dictionary, since their names may be anything.
std::string pythonCall(const Step& step)
{
    std::vector<std::string> arguments;
    std::vector<std::string> kernelArguments;
    for (const Setting& setting : step.allSettings()) {
        if (!step.settings.has(setting.name))
            continue;
        const std::string value = pythonValue(step.settings.valueOf(setting));
        if (std::ranges::count(step.operation->settings, setting.name, &Setting::name) == 0)
            kernelArguments.push_back(fmt::format("{}: {}", pythonString(setting.name), value));
        else
            arguments.push_back(
                fmt::format("{}={}", setting.name == "with" ? "with_" : replaced(setting.name, "-", "_"), value));
    }
    if (!kernelArguments.empty())
        arguments.push_back(fmt::format("**{{{}}}", fmt::join(kernelArguments, ", ")));
    return fmt::format("oc.{}({})", replaced(step.operation->name, "-", "_"), fmt::join(arguments, ", "));
}

/// The arguments of a call, one to a line.
class PythonArguments {
public:
    void add(std::string_view argument) { text_ += fmt::format("    {},\n", argument); }

    template <typename Number>
    void addIfSet(std::string_view name, std::optional<Number> number)
    {
        if (number)
            add(fmt::format("{}={}", name, *number));
    }

    /// Adds the items' texts as a list, leaving out those that are empty.
    template <typename Item, typename TextOf>
    void addList(std::string_view name, const std::vector<Item>& items, TextOf textOf)
    {
        std::vector<std::string> literals;
        for (const Item& item : items) {
            if (const std::string text = std::invoke(textOf, item); !text.empty())
                literals.push_back(pythonString(text));
        }
        if (!literals.empty())
            add(fmt::format("{}=[{}]", name, fmt::join(literals, ", ")));
    }

    const std::string& text() const { return text_; }

private:
    std::string text_;
};

void addMeasuring(PythonArguments& arguments, const analysis::MeasurementSettings& settings)
{
    if (settings.pixelSize)
        arguments.add("pixel_size=" + pythonString(settings.pixelSize->text()));
    if (settings.unit)
        arguments.add("unit=" + pythonString(nameOf(*settings.unit)));
    arguments.addIfSet("frame_rate", settings.frameRate);
    for (const bool isExcluded : {false, true}) {
        arguments.addList(isExcluded ? "leave_out" : "region", settings.regions, [isExcluded](const Region& region) {
            return region.isExcluded == isExcluded ? analysis::formatRegion(region) : "";
        });
    }
    if (settings.excludesOnEdges)
        arguments.add("drop_cut=True");
    if (settings.scoreLimit > 0)
        arguments.add(fmt::format("score_limit={}", settings.scoreLimit));
    arguments.addList("filter", settings.filters, &analysis::ColumnFilter::text);
    arguments.addList("count_line", settings.countingLines, analysis::formatCountingLine);
    arguments.addList("group", settings.groups, [](const analysis::GroupMember& member) {
        return member.group + "=" + normalAbsolutePath(member.path);
    });
    arguments.addList("compare", settings.comparedColumns, std::identity());
}

} // namespace

std::string pythonFor(const Input& input, const Pipeline& pipeline,
                      const analysis::MeasurementSettings& measurementSettings)
{
    PythonArguments arguments;
    arguments.add(pythonString(normalAbsolutePath(input.path)));
    for (const Step& step : enabledStepsOf(pipeline))
        arguments.add(pythonCall(step));
    arguments.addIfSet("series", input.planes.series);
    arguments.addIfSet("channel", input.planes.channel);
    arguments.addIfSet("time", input.planes.time);
    if (!input.planes.axes.empty())
        arguments.add("axes=" + pythonString(input.planes.axes));
    addMeasuring(arguments, withCalibrationAsPixelSize(measurementSettings, {&input, 1}));
    return fmt::format("import ocellus as oc\n\nresult = oc.run(\n{})\n", arguments.text());
}

} // namespace ocellus::document
