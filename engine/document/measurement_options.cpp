#include "engine/document/measurement_options.h"

#include "engine/analysis/regions.h"
#include "engine/base/text.h"

#include <filesystem>

namespace ocellus::document {
namespace {

double parseScore(std::string_view text)
{
    const double score = parseNumber(text).value_or(-1);
    if (score < 0 || score > 1)
        throw Error(ErrorKind::Usage, "\"{:.40}\" is not a number from 0 to 1", text);
    return score;
}

analysis::GroupMember parseGroup(std::string_view text)
{
    analysis::GroupMember member = analysis::GroupMember::parse(text);
    if (std::error_code ignored; !std::filesystem::exists(member.path, ignored))
        throw Error(ErrorKind::Usage, "there is no file or folder \"{}\"", member.path);
    return member;
}

/// Replaces the items, if the option was given.
template <typename Item, typename Parse>
void parseAll(std::string_view option, std::span<const std::string> texts, std::vector<Item>& items, Parse parse)
{
    if (!texts.empty())
        items.clear();
    for (const std::string& text : texts)
        items.push_back(parsed(option, text, parse));
}

} // namespace

std::vector<std::string> MeasurementOptions::groupPaths() const
{
    std::vector<std::string> paths;
    paths.reserve(groups.size());
    for (const std::string& group : groups)
        paths.push_back(parsed("--group", group, parseGroup).path);
    return paths;
}

analysis::MeasurementSettings MeasurementOptions::withOverrides(analysis::MeasurementSettings measurementSettings,
                                                                std::span<const Input> sources) const
{
    if (!pixelSize.empty()) {
        measurementSettings.pixelSize =
            parsed("--pixel-size", pixelSize, [](std::string_view text) { return Length::parse(text); });
        measurementSettings.calibrations.clear();
        measurementSettings.unit.reset();
    }
    if (!unit.empty())
        measurementSettings.unit = parsed("--unit", unit, parseUnit);
    if (!frameRate.empty())
        measurementSettings.frameRate = parsed("--frame-rate", frameRate, analysis::parseFrameRate);
    if (!scoreLimit.empty())
        measurementSettings.scoreLimit = parsed("--score-limit", scoreLimit, parseScore);
    if (!regions.empty() || !excludedRegions.empty())
        measurementSettings.regions.clear();
    for (const std::string& text : regions)
        measurementSettings.regions.push_back(parsed("--region", text, analysis::parseRegion));
    for (const std::string& text : excludedRegions)
        measurementSettings.regions.emplace_back(parsed("--leave-out", text, analysis::parseRegion)).isExcluded = true;
    measurementSettings.excludesOnEdges |= excludesOnEdges;
    parseAll("--filter", filters, measurementSettings.filters, analysis::ColumnFilter::parse);
    parseAll("--count-line", countingLines, measurementSettings.countingLines, analysis::parseCountingLine);
    parseAll("--group", groups, measurementSettings.groups, parseGroup);
    if (groupsByFolder)
        measurementSettings.groups = analysis::groupsByFolder(sources);
    if (!comparedColumns.empty())
        measurementSettings.comparedColumns = comparedColumns;
    return measurementSettings;
}

} // namespace ocellus::document
