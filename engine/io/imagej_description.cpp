#include "engine/io/imagej_description.h"

#include "engine/core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace ocellus {
namespace {

std::optional<double> micrometresIn(std::string_view unit)
{
    // ImageJ escapes µ; other programs write it in Latin-1, or as the Greek letter.
    static const std::map<std::string, double, std::less<>> sizes{
        {"nm", 1e-3}, {"um", 1},   {"micron", 1}, {"microns", 1}, {"\\u00b5m", 1}, {"\u00B5m", 1},  {"\u03BCm", 1},
        {"\xB5m", 1}, {"mm", 1e3}, {"cm", 1e4},   {"m", 1e6},     {"meter", 1e6},  {"inch", 25400}, {"in", 25400}};
    const auto found = sizes.find(lowered(trimmed(unit)));
    return found == sizes.end() ? std::nullopt : std::optional(found->second);
}

} // namespace

std::optional<ImageJDescription> ImageJDescription::parse(std::string_view text)
{
    if (!text.starts_with("ImageJ="))
        return std::nullopt;
    ImageJDescription description;
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view value = line.substr(line.find('=') + 1);
        if (line.starts_with("images="))
            description.images = static_cast<int>(std::clamp(parseNumber(value).value_or(1), 1.0, 1e9));
        else if (line.starts_with("unit="))
            description.micrometresPerUnit = micrometresIn(value);
        else if (line.starts_with("spacing="))
            description.spacing = parseNumber(value);
    }
    return description;
}

std::string ImageJDescription::format(const PixelSize& size)
{
    return "ImageJ=1.11a\nunit=micron\n" + (size.z ? fmt::format("spacing={}\n", *size.z) : "");
}

} // namespace ocellus
