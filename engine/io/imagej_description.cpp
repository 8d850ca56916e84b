#include "engine/io/imagej_description.h"

#include "engine/core/text.h"
#include "engine/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
namespace ocellus {
std::optional<ImageJDescription> ImageJDescription::parse(std::string_view text)
{
    if (!text.starts_with("ImageJ="))
        return std::nullopt;
    ImageJDescription description;
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view value = line.substr(line.find('=') + 1);
        const auto count = [value] { return static_cast<int>(std::clamp(parseNumber(value).value_or(1), 1.0, 1e9)); };
        if (line.starts_with("images="))
            description.images = count();
        else if (line.starts_with("channels="))
            description.channels = count();
        else if (line.starts_with("slices="))
            description.slices = count();
        else if (line.starts_with("frames="))
            description.times = count();
        else if (line.starts_with("zunit="))
            description.micrometresPerDepthUnit = micrometresIn(value);
        else if (line.starts_with("unit="))
            description.micrometresPerUnit = micrometresIn(value);
        else if (line.starts_with("spacing="))
            description.spacing = parseNumber(value);
    }
    return description;
}

std::optional<Hyperstack> ImageJDescription::hyperstack(int pages) const
{
    if (1.0 * channels * slices * times != pages)
        return std::nullopt;
    return Hyperstack::inOrder(channels, slices, times, "czt");
}

std::string ImageJDescription::format(const PixelSize& size)
{
    return "ImageJ=1.11a\nunit=micron\n" + (size.z ? fmt::format("spacing={}\n", *size.z) : "");
}

} // namespace ocellus
