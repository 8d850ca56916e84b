#include "engine/document/command.h"

#include "engine/analysis/regions.h"
#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/data/camera_input.h"
#include "engine/platform/files.h"

namespace ocellus::document {
namespace {

/// Keeps a file name from being parsed as an option or as numbers.
std::string unambiguousPath(const std::string& path)
{
    const bool isPlain = path.starts_with('/') || (!path.empty() && std::isalpha(static_cast<unsigned char>(path[0])));
    return isPlain || path == "." ? path : "./" + path;
}

std::string optionsOf(const analysis::MeasurementSettings& measurementSettings, const PathFormatter& formatPath)
{
    std::string line;
    if (measurementSettings.pixelSize)
        line += " --pixel-size " + measurementSettings.pixelSize->text();
    if (measurementSettings.unit)
        line += fmt::format(" --unit {}", nameOf(*measurementSettings.unit));
    if (measurementSettings.frameRate)
        line += fmt::format(" --frame-rate {}", *measurementSettings.frameRate);
    for (const Region& region : measurementSettings.regions)
        line += fmt::format(" --{}={}", region.isExcluded ? "leave-out" : "region", analysis::formatRegion(region));
    if (measurementSettings.excludesOnEdges)
        line += " --drop-cut";
    if (measurementSettings.scoreLimit > 0)
        line += fmt::format(" --score-limit {}", measurementSettings.scoreLimit);
    for (const analysis::ColumnFilter& filter : measurementSettings.filters)
        line += " --filter " + shellQuote(filter.text());
    for (const Segment& counting : measurementSettings.countingLines)
        line += " --count-line=" + analysis::formatCountingLine(counting);
    for (const analysis::GroupMember& member : measurementSettings.groups)
        line += " " + shellQuote(fmt::format("--group={}={}", member.group, formatPath(member.path)));
    for (const std::string& column : measurementSettings.comparedColumns)
        line += " --compare " + shellQuote(column);
    return line;
}

} // namespace

Pipeline enabledStepsOf(const Pipeline& pipeline)
{
    Pipeline enabled;
    std::vector<int> order;
    for (int index = 0; index < std::ssize(pipeline); ++index) {
        if (pipeline[index].enabled) {
            enabled.push_back(pipeline[index]);
            order.push_back(index);
        }
    }
    renumberStepReferences(enabled, order);
    return enabled;
}

analysis::MeasurementSettings withCalibrationAsPixelSize(analysis::MeasurementSettings measurementSettings,
                                                         std::span<const Input> inputs)
{
    if (!measurementSettings.calibrations.empty() && commandHasCalibrations(inputs, measurementSettings))
        measurementSettings.pixelSize = Length{measurementSettings.calibrations.back().micrometres};
    return measurementSettings;
}

std::string shellQuote(const std::string& word)
{
    const auto isPlain = [](unsigned char c) {
        return std::isalnum(c) || std::string_view("-_./=+,:").find(static_cast<char>(c)) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, isPlain))
        return word;
    // Windows' Command Prompt knows only double quotes, and PowerShell escapes a single one in its own way.
    if (word.find_first_of(R"("$`\!)") == std::string::npos)
        return '"' + word + '"';
    return "'" + replaced(word, "'", R"('\'')") + "'";
}

std::string shellJoin(std::span<const std::string> words)
{
    std::string line;
    for (const std::string& word : words)
        line += (line.empty() ? "" : " ") + shellQuote(word);
    return line;
}

bool isFilePath(const Value& value)
{
    return std::holds_alternative<FileName>(value) || std::holds_alternative<KernelText>(value);
}

bool commandHasCalibrations(std::span<const Input> inputs, const analysis::MeasurementSettings& measurementSettings)
{
    const std::vector<Calibration>& calibrations = measurementSettings.calibrations;
    return calibrations.empty() ||
           (inputs.size() == 1 && isSameFile(inputs.front().path, calibrations.back().source.path) &&
            inputs.front().planes.series == calibrations.back().source.planes.series);
}

std::string commandWithoutOutputs(std::span<const Input> inputs, const Pipeline& pipeline,
                                  const analysis::MeasurementSettings& measurementSettings,
                                  const PathFormatter& formatPath)
{
    std::string line = "ocellus-cli run";
    for (const Input& each : inputs)
        line += " " + shellQuote(cameraIdOf(each.path) ? each.path : unambiguousPath(formatPath(each.path)));
    const Input& input = inputs.front();
    if (input.planes.channel)
        line += fmt::format(" --channel {}", *input.planes.channel);
    if (input.planes.time)
        line += fmt::format(" --time {}", *input.planes.time);
    if (!input.planes.axes.empty())
        line += " --axes " + shellQuote(input.planes.axes);

    if (input.planes.series)
        line += fmt::format(" --series {}", *input.planes.series);
    line += optionsOf(withCalibrationAsPixelSize(measurementSettings, inputs), formatPath);

    for (const Step& step : enabledStepsOf(pipeline)) {
        line += fmt::format(" --step {}", step.operation->name);
        for (const Setting& setting : step.allSettings()) {
            const Value& value = step.settings.valueOf(setting);
            const std::string text = formatValue(value);
            if (value != setting.defaultValue)
                line += " " + shellQuote(fmt::format("{}={}", setting.name,
                                                     isFilePath(value) ? unambiguousPath(formatPath(text)) : text));
        }
    }
    return line;
}

std::string commandFor(const Input& input, const Pipeline& pipeline,
                       const analysis::MeasurementSettings& measurementSettings)
{
    const std::string line = commandWithoutOutputs({&input, 1}, pipeline, measurementSettings, normalAbsolutePath);
    const bool detects = std::ranges::any_of(pipeline, [](const Step& step) {
        return step.enabled && step.operation->role == OperationInfo::Role::Detector;
    });
    // Braces in an output name would be expanded as placeholders.
    const std::string stem = "./" + replaced(shortNameOf(input.path), "{", "(");
    return line + (detects ? " --results " + shellQuote(stem + "-detections.csv")
                           : " --out " + shellQuote(stem + "-filtered.tif"));
}

} // namespace ocellus::document
