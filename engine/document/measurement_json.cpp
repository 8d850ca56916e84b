#include "engine/document/measurement_json.h"

#include "engine/analysis/regions.h"
#include "engine/document/input_json.h"

namespace ocellus::document {
namespace {

constexpr Range anyCoordinate{-2.0 * maxSide, 2.0 * maxSide};

/// Writes the float's shortest digits, not those of its conversion to double.
Json numberOf(float value)
{
    return Json::parse(fmt::format("{}", value));
}

float requiredIn(const JsonReader& fields, std::string_view key, Range range = anyCoordinate)
{
    const std::optional<double> value = fields.number(key, range);
    if (!value)
        throw Error(ErrorKind::Usage, "\"{}\" is missing", key);
    return static_cast<float>(*value);
}

Json jsonOfPoints(std::span<const Point> points)
{
    Json json = Json::array();
    for (const Point point : points)
        json.push_back({{"x", numberOf(point.x)}, {"y", numberOf(point.y)}});
    return json;
}

std::vector<Point> pointsIn(const JsonReader& fields)
{
    std::vector<Point> points;
    for (const Json& json : fields.list("points")) {
        const JsonReader point(json, "point");
        points.push_back({requiredIn(point, "x"), requiredIn(point, "y")});
    }
    return points;
}

Json toJson(const Region& region)
{
    return {{"shape", analysis::regionKindNames.at(static_cast<std::size_t>(region.kind))},
            {"leave-out", region.isExcluded},
            {"points", jsonOfPoints(region.points)}};
}

Region regionOf(const JsonReader& fields)
{
    Region region{fields.choice("shape", analysis::regionKindNames, Region::Kind::Rectangle), pointsIn(fields),
                  fields.flag("leave-out", false)};
    analysis::checkRegion(region);
    return region;
}

Json toJson(const analysis::Correction& correction, const std::string& folder)
{
    Json json = document::toJson(correction.file, folder);
    const bool isInVolume = correction.page == analysis::Correction::wholeVolume;
    json[isInVolume ? "slice" : "frame"] = isInVolume ? correction.particles.slice : correction.page;
    if (correction.shape == ShapeKind::Particle) {
        json["particles"] = analysis::ParticleEdit::kindNames.at(static_cast<std::size_t>(correction.particles.kind));
        json["points"] = jsonOfPoints(correction.particles.points);
    }
    for (const auto& [key, outline] : {std::pair("found", correction.found), std::pair("drawn", correction.drawn)}) {
        if (!outline)
            continue;
        json[key] = {{"x", numberOf(outline->x)}, {"y", numberOf(outline->y)}};
        if (correction.shape == ShapeKind::Circle)
            json[key]["radius"] = numberOf(outline->a);
        else
            json[key].update(
                {{"a", numberOf(outline->a)}, {"b", numberOf(outline->b)}, {"angle", numberOf(outline->angle)}});
    }
    return json;
}

analysis::Correction particleCorrectionOf(const JsonReader& fields, const std::string& folder)
{
    using analysis::ParticleEdit;
    const ParticleEdit edit{fields.choice("particles", ParticleEdit::kindNames, ParticleEdit::Kind::Delete),
                            pointsIn(fields), fields.count("slice").value_or(0)};
    if (edit.points.empty())
        throw Error(ErrorKind::Usage, R"(it needs "points")");
    return {.file = sourceOf(fields, folder),
            .page = fields.has("slice") ? analysis::Correction::wholeVolume : fields.count("frame").value_or(0),
            .shape = ShapeKind::Particle,
            .particles = edit};
}

analysis::Correction correctionOf(const JsonReader& fields, const std::string& folder)
{
    if (fields.has("particles"))
        return particleCorrectionOf(fields, folder);
    if (!fields.has("found") && !fields.has("drawn"))
        throw Error(ErrorKind::Usage, R"(it needs a circle that was "found", or one that was "drawn")");
    const bool isEllipse = fields.child(fields.has("found") ? "found" : "drawn").has("a");
    const auto outlineAt = [&](std::string_view key) -> std::optional<Ellipse> {
        constexpr Range anyRadius{0.1, anyCoordinate.max};
        if (!fields.has(key))
            return std::nullopt;
        const JsonReader outline = fields.child(key);
        const Point centre{requiredIn(outline, "x"), requiredIn(outline, "y")};
        if (!isEllipse)
            return Ellipse::of({centre.x, centre.y, requiredIn(outline, "radius", anyRadius), 1});
        return Ellipse::withAxes(centre, requiredIn(outline, "a", anyRadius), requiredIn(outline, "b", anyRadius),
                                 requiredIn(outline, "angle"), 1);
    };
    return {sourceOf(fields, folder), fields.count("frame").value_or(0), outlineAt("found"), outlineAt("drawn"),
            isEllipse ? ShapeKind::Ellipse : ShapeKind::Circle};
}

/// Errors say which item is invalid.
template <typename Item, typename Read>
void readEach(const Json& list, std::string_view noun, std::vector<Item>& items, Read read)
{
    for (const Json& json : list) {
        try {
            items.push_back(read(JsonReader(json, noun)));
        } catch (const Error& error) {
            throw error.withContext(fmt::format("{} {}", noun, items.size() + 1));
        }
    }
}

} // namespace

Json toJson(const analysis::MeasurementSettings& measurementSettings, const std::string& folder)
{
    Json json;
    if (measurementSettings.pixelSize)
        json["pixel-size"] = measurementSettings.pixelSize->text();
    if (measurementSettings.unit)
        json["unit"] = nameOf(*measurementSettings.unit);
    if (measurementSettings.frameRate)
        json["frame-rate"] = *measurementSettings.frameRate;
    json["score-limit"] = measurementSettings.scoreLimit;
    json["drop-cut"] = measurementSettings.excludesOnEdges;
    for (const Region& region : measurementSettings.regions)
        json["regions"].push_back(toJson(region));
    for (const Calibration& calibration : measurementSettings.calibrations) {
        json["rulers"].push_back(document::toJson(calibration.source, folder));
        json["rulers"].back()["pixel-size"] = Length{calibration.micrometres}.text();
    }
    for (const analysis::Correction& correction : measurementSettings.corrections)
        json["corrections"].push_back(toJson(correction, folder));
    for (const analysis::ColumnFilter& filter : measurementSettings.filters)
        json["filters"].push_back(filter.text());
    for (const Segment& line : measurementSettings.countingLines)
        json["count-lines"].push_back(analysis::formatCountingLine(line));
    for (const analysis::GroupMember& member : measurementSettings.groups) {
        json["groups"].push_back(document::toJson(Input{member.path}, folder));
        json["groups"].back()["name"] = member.group;
    }
    for (const std::string& column : measurementSettings.comparedColumns)
        json["compare"].push_back(column);
    return json;
}

analysis::MeasurementSettings measurementSettingsOf(const JsonReader& fields, const std::string& folder)
{
    analysis::MeasurementSettings measurementSettings{
        .frameRate = fields.number(
            "frame-rate", {analysis::MeasurementSettings::minFrameRate, analysis::MeasurementSettings::maxFrameRate}),
        .excludesOnEdges = fields.flag("drop-cut", false),
        .scoreLimit = fields.number("score-limit", {0, 1}).value_or(0)};
    if (fields.has("pixel-size"))
        measurementSettings.pixelSize = Length::parse(fields.text("pixel-size"));
    if (fields.has("unit"))
        measurementSettings.unit = parseUnit(fields.text("unit"));
    readEach(fields.list("rulers"), "ruler", measurementSettings.calibrations, [&](const JsonReader& each) {
        return Calibration{sourceOf(each, folder), Length::parse(each.text("pixel-size")).micrometres()};
    });
    readEach(fields.list("regions"), "region", measurementSettings.regions, regionOf);
    readEach(fields.list("corrections"), "correction", measurementSettings.corrections,
             [&](const JsonReader& each) { return correctionOf(each, folder); });
    for (const Json& text : fields.list("filters"))
        measurementSettings.filters.push_back(analysis::ColumnFilter::parse(textOf(text)));
    for (const Json& text : fields.list("count-lines"))
        measurementSettings.countingLines.push_back(analysis::parseCountingLine(textOf(text)));
    readEach(fields.list("groups"), "group", measurementSettings.groups, [&](const JsonReader& each) {
        return analysis::GroupMember{each.text("name"), sourceOf(each, folder).path};
    });
    for (const Json& column : fields.list("compare"))
        measurementSettings.comparedColumns.push_back(textOf(column));
    return measurementSettings;
}

} // namespace ocellus::document
