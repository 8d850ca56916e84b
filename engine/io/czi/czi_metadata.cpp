#include "engine/io/czi/czi_metadata.h"

#include "engine/base/text.h"
#include "engine/io/stated_values.h"

#include <pugixml.hpp>

namespace ocellus::io {
namespace {

std::optional<double> positiveAt(pugi::xml_node parent, const char* path, double factor = 1)
{
    return ifPositive(
        withoutRoundingError(parseNumber(parent.first_element_by_path(path).child_value()).value_or(0) * factor));
}

/// Distances are always in metres, whatever unit they are shown in.
std::optional<PixelSize> cziPixelSize(pugi::xml_node items)
{
    const auto along = [&](const char* axis) {
        return positiveAt(items.find_child_by_attribute("Distance", "Id", axis), "Value", 1e6);
    };
    const std::optional<double> x = along("X");
    return x ? std::optional(PixelSize{*x, along("Y").value_or(*x), along("Z")}) : std::nullopt;
}

Optics cziObjective(pugi::xml_node information)
{
    const pugi::xml_node settings = information.first_element_by_path("Image/ObjectiveSettings");
    const pugi::xml_node all = information.first_element_by_path("Instrument/Objectives");
    pugi::xml_node objective =
        all.find_child_by_attribute("Id", settings.child("ObjectiveRef").attribute("Id").value());
    if (!objective && all.first_child() == all.last_child())
        objective = all.first_child();
    const std::optional<double> medium = positiveAt(settings, "RefractiveIndex");
    return {.aperture = positiveAt(objective, "LensNA"),
            .refractiveIndex = medium ? medium : positiveAt(objective, "ImmersionRefractiveIndex")};
}

/// A channel is described twice: as it was acquired, and as it was last shown. A file may lack either.
void readCziChannels(pugi::xml_node root, CziMetadata& metadata)
{
    const Optics objective = cziObjective(root.child("Information"));
    pugi::xml_node acquired = root.first_element_by_path("Information/Image/Dimensions/Channels/Channel");
    pugi::xml_node shown = root.first_element_by_path("DisplaySetting/Channels/Channel");
    for (; acquired || shown; acquired = acquired.next_sibling("Channel"), shown = shown.next_sibling("Channel")) {
        const std::optional<std::uint32_t> colour = parseHexColour(shown.child_value("Color"));
        metadata.channels.push_back({acquired.attribute("Name").as_string(shown.attribute("Name").value()),
                                     colour ? colour : parseHexColour(acquired.child_value("Color"))});
        Optics& optics = metadata.optics.emplace_back(objective);
        optics.wavelength = positiveAt(acquired, "EmissionWavelength");
        optics.isConfocal =
            std::string_view(acquired.child_value("AcquisitionMode")).find("Confocal") != std::string_view::npos;
    }
}

CziScene cziSceneOf(pugi::xml_node scene)
{
    const pugi::xml_node position = scene.first_element_by_path("Positions/Position");
    std::vector<std::string_view> parts = split(scene.child_value("CenterPosition"), ',');
    if (parts.size() != 2)
        parts = {position.attribute("X").value(), position.attribute("Y").value()};
    const std::optional<double> x = parseNumber(parts[0]);
    const std::optional<double> y = parseNumber(parts[1]);
    return {scene.attribute("Name").value(), x && y ? std::optional(std::array{*x, *y}) : std::nullopt};
}

} // namespace

CziMetadata CziMetadata::parse(std::string_view xml)
{
    xml = xml.substr(0, xml.find('\0'));
    pugi::xml_document document;
    // Going on without it would silently lose the pixel size.
    if (const pugi::xml_parse_result result = document.load_buffer(xml.data(), xml.size()); !result && !xml.empty())
        throw Error(ErrorKind::File, "its CZI metadata is damaged: {}", toLower(result.description()));
    const pugi::xml_node root = document.first_element_by_path("ImageDocument/Metadata");
    const pugi::xml_node dimensions = root.first_element_by_path("Information/Image/Dimensions");

    CziMetadata metadata{.pixelSize = cziPixelSize(root.first_element_by_path("Scaling/Items")),
                         .frameInterval = positiveAt(dimensions, "T/Positions/Interval/Increment")};
    readCziChannels(root, metadata);
    for (const pugi::xml_node scene : dimensions.first_element_by_path("S/Scenes").children("Scene"))
        metadata.scenes.emplace(scene.attribute("Index").as_llong(std::ssize(metadata.scenes)), cziSceneOf(scene));
    for (const std::string_view offset :
         split(dimensions.first_element_by_path("T/Positions/List/Offsets").child_value(), ' ')) {
        if (const std::optional<double> seconds = parseNumber(offset))
            metadata.timeOffsets.push_back(*seconds);
    }
    return metadata;
}

} // namespace ocellus::io
