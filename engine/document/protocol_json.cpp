#include "engine/document/protocol_json.h"

#include "engine/document/input_json.h"
#include "engine/measure/regions.h"

namespace ocellus {
namespace {

constexpr Range anyPlace{-2.0 * maxSide, 2.0 * maxSide};

/// With the digits of the float, and not those of the double nearest to it.
Json numberOf(float value)
{
    return Json::parse(fmt::format("{}", value));
}

float requiredIn(const Fields& fields, std::string_view key, Range range = anyPlace)
{
    const std::optional<double> value = fields.number(key, range);
    if (!value)
        throw Error(Fault::Usage, "\"{}\" is missing", key);
    return static_cast<float>(*value);
}

Json toJson(const Region& region)
{
    Json points = Json::array();
    for (const Point point : region.points)
        points.push_back({{"x", numberOf(point.x)}, {"y", numberOf(point.y)}});
    return {{"shape", regionFormNames.at(static_cast<std::size_t>(region.form))},
            {"leave-out", region.isLeftOut},
            {"points", points}};
}

Region regionOf(const Fields& fields)
{
    Region region{
        fields.choice("shape", regionFormNames, Region::Form::Rectangle), {}, fields.flag("leave-out", false)};
    for (const Json& json : fields.list("points")) {
        const Fields point(json, "point");
        region.points.push_back({requiredIn(point, "x"), requiredIn(point, "y")});
    }
    checkRegion(region);
    return region;
}

Json toJson(const Correction& correction, const std::filesystem::path& folder)
{
    Json json = toJson(correction.file, folder);
    json["frame"] = correction.page;
    for (const auto& [key, circle] : {std::pair("found", correction.found), std::pair("drawn", correction.drawn)}) {
        if (circle)
            json[key] = {{"x", numberOf(circle->x)}, {"y", numberOf(circle->y)}, {"radius", numberOf(circle->radius)}};
    }
    return json;
}

Correction correctionOf(const Fields& fields, const std::filesystem::path& folder)
{
    const auto circleAt = [&](std::string_view key) -> std::optional<Circle> {
        constexpr Range anyRadius{0.1, anyPlace.most};
        if (!fields.has(key))
            return std::nullopt;
        const Fields circle = fields.within(key);
        return Circle{requiredIn(circle, "x"), requiredIn(circle, "y"), requiredIn(circle, "radius", anyRadius), 1};
    };
    if (!fields.has("found") && !fields.has("drawn"))
        throw Error(Fault::Usage, R"(it needs a circle that was "found", or one that was "drawn")");
    return {sourceOf(fields, folder), fields.count("frame").value_or(0), circleAt("found"), circleAt("drawn")};
}

/// An error says which of them is wrong.
template <typename Item, typename Read>
void readEach(const Json& list, std::string_view noun, std::vector<Item>& items, Read read)
{
    for (const Json& json : list) {
        try {
            items.push_back(read(Fields(json, noun)));
        } catch (const Error& error) {
            throw error.within(fmt::format("{} {}", noun, items.size() + 1));
        }
    }
}

} // namespace

Json toJson(const Protocol& protocol, const std::filesystem::path& folder)
{
    Json json;
    if (protocol.pixelSize)
        json["pixel-size"] = protocol.pixelSize->text();
    if (protocol.unit)
        json["unit"] = nameOf(*protocol.unit);
    if (protocol.frameRate)
        json["frame-rate"] = *protocol.frameRate;
    json["score-limit"] = protocol.scoreLimit;
    json["drop-cut"] = protocol.dropsCut;
    for (const Region& region : protocol.regions)
        json["regions"].push_back(toJson(region));
    for (const Correction& correction : protocol.corrections)
        json["corrections"].push_back(toJson(correction, folder));
    return json;
}

Protocol protocolOf(const Fields& fields, const std::filesystem::path& folder)
{
    Protocol protocol{.frameRate = fields.number("frame-rate", {Protocol::slowestRate, Protocol::fastestRate}),
                      .dropsCut = fields.flag("drop-cut", false),
                      .scoreLimit = fields.number("score-limit", {0, 1}).value_or(0)};
    if (fields.has("pixel-size"))
        protocol.pixelSize = Length::parse(fields.text("pixel-size"));
    if (fields.has("unit"))
        protocol.unit = parseUnit(fields.text("unit"));
    readEach(fields.list("regions"), "region", protocol.regions, regionOf);
    readEach(fields.list("corrections"), "correction", protocol.corrections,
             [&](const Fields& each) { return correctionOf(each, folder); });
    return protocol;
}

} // namespace ocellus
