#include "engine/io/length_units.h"

#include "engine/core/text.h"

#include <map>

namespace ocellus {

std::optional<double> micrometresIn(std::string_view unit)
{
    // ImageJ escapes µ; other programs write it in Latin-1, or as the Greek letter.
    static const std::map<std::string, double, std::less<>> sizes{
        {"pm", 1e-6},    {"\u00C5", 1e-4}, {"nm", 1e-3},    {"um", 1},    {"micron", 1}, {"microns", 1},
        {"\\u00b5m", 1}, {"\u00B5m", 1},   {"\u03BCm", 1},  {"\xB5m", 1}, {"mm", 1e3},   {"cm", 1e4},
        {"m", 1e6},      {"meter", 1e6},   {"inch", 25400}, {"in", 25400}};
    const auto found = sizes.find(lowered(trimmed(unit)));
    return found == sizes.end() ? std::nullopt : std::optional(found->second);
}

} // namespace ocellus
