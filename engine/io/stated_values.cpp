#include "engine/io/stated_values.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

namespace ocellus::io {

std::optional<double> ifPositive(double number)
{
    return number > 0 && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

double withoutRoundingError(double number)
{
    const std::string text = fmt::format("{:.12g}", number);
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

std::optional<std::uint32_t> parseHexColour(std::string_view text)
{
    text = trimmed(text);
    text.remove_prefix(text.starts_with('#') ? 1 : 0);
    std::uint32_t colour = 0;
    if ((text.size() != 6 && text.size() != 8) ||
        std::from_chars(text.data(), text.data() + text.size(), colour, 16).ptr != text.data() + text.size())
        return std::nullopt;
    return colour & 0xFFFFFFU;
}

Channel componentOf(const Channel& colour, int component)
{
    constexpr std::array names{"red", "green", "blue"};
    return {std::string(trimmed(fmt::format("{} {}", colour.name, names.at(component)))), 0xFF0000U >> (8 * component)};
}

std::string pathWithin(const std::string& folder, std::string_view stated)
{
    const std::filesystem::path relative = std::filesystem::path(replaced(stated, "\\", "/")).lexically_normal();
    if (relative.empty() || relative.has_root_path() || *relative.begin() == "..")
        throw Error(ErrorKind::File, "it refers to \"{:.200}\", which is not inside its folder", stated);
    return joinPath(folder, relative.string());
}

} // namespace ocellus::io
