#include "engine/data/units.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ocellus::inline data {
namespace {

double sizeOf(LengthUnit unit)
{
    return micrometresIn(nameOf(unit)).value_or(1);
}

/// Micrometres by spelling, with ASCII letters in lower case.
std::map<std::string, double, std::less<>> unitSpellings()
{
    std::map<std::string, double, std::less<>> sizes;
    const auto add = [&](double micrometres, std::initializer_list<const char*> spellings) {
        for (const char* spelling : spellings)
            sizes[spelling] = micrometres;
    };
    const auto addMetric = [&](double micrometres, const char* symbol, const std::string& prefix) {
        add(micrometres, {symbol});
        for (const char* metre : {"meter", "meters", "metre", "metres"})
            sizes[prefix + metre] = micrometres;
    };
    addMetric(1e-9, "fm", "femto");
    addMetric(1e-6, "pm", "pico");
    addMetric(1e-3, "nm", "nano");
    addMetric(1, "um", "micro");
    addMetric(1e3, "mm", "milli");
    addMetric(1e4, "cm", "centi");
    addMetric(1e5, "dm", "deci");
    addMetric(1e6, "m", "");
    addMetric(1e9, "km", "kilo");
    // The micro sign, the Greek letter, the sign in Latin-1, and the sign after UTF-8 was misread as Latin-1.
    for (const std::string micro : {"\u00B5", "\u03BC", "\xB5", "\u00C2\u00B5"})
        sizes[micro] = sizes[micro + "m"] = 1;
    add(1, {"micron", "microns", "mikron", "mikrometer", "mum", "\u339B"});
    add(1e-4, {"\u00C5", "\u00E5", "\u212B", "\xC5", "a", "angstrom", "angstroms", "angstroem", "\u00C5ngstr\u00F6m",
               "\u00E5ngstr\u00F6m", "\u00C5ngstrom", "angstr\u00F6m"});
    add(25.4, {"thou", "mil", "mils"});
    add(25'400, {"in", "inch", "inches"});
    add(304'800, {"ft", "foot", "feet"});
    add(914'400, {"yd", "yard", "yards"});
    add(1'609'344'000, {"mi", "mile", "miles"});
    return sizes;
}

/// What follows the last digit.
std::string_view tailOf(std::string_view text)
{
    return text.substr(text.find_last_of("0123456789.,") + 1);
}

std::optional<LengthUnit> unitAtEndOf(std::string_view text)
{
    const std::string_view tail = tailOf(text);
    const std::optional<double> size = micrometresIn(tail.substr(0, tail.find("/p"))); // As in "µm/px"
    using enum LengthUnit;
    for (const LengthUnit unit : {Nanometre, Micrometre, Millimetre, Inch}) {
        if (size == sizeOf(unit))
            return unit;
    }
    return std::nullopt;
}

} // namespace

std::string_view symbolOf(LengthUnit unit)
{
    return unit == LengthUnit::Micrometre ? "µm" : nameOf(unit);
}

std::optional<double> micrometresIn(std::string_view unit)
{
    static const std::map<std::string, double, std::less<>> sizes = unitSpellings();
    const auto found = sizes.find(toLower(trimmed(unit)));
    return found == sizes.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> secondsIn(std::string_view unit)
{
    static const std::map<std::string_view, double> known{
        {"ns", 1e-9},  {"nsec", 1e-9},  {"nanosecond", 1e-9},  {"us", 1e-6},   {"µs", 1e-6},
        {"μs", 1e-6},  {"\xB5s", 1e-6}, {"usec", 1e-6},        {"µsec", 1e-6}, {"microsecond", 1e-6},
        {"ms", 1e-3},  {"msec", 1e-3},  {"millisecond", 1e-3}, {"s", 1},       {"sec", 1},
        {"second", 1}, {"m", 60},       {"min", 60},           {"minute", 60}, {"h", 3600},
        {"hr", 3600},  {"hour", 3600},  {"d", 86400},          {"day", 86400}};
    const std::string word = toLower(trimmed(unit));
    auto found = known.find(word);
    if (found == known.end() && word.ends_with('s'))
        found = known.find(std::string_view(word).substr(0, word.size() - 1));
    return found == known.end() ? std::nullopt : std::optional(found->second);
}

LengthUnit parseUnit(std::string_view text)
{
    return micrometresIn(text) == 1 ? LengthUnit::Micrometre : parseEnum<LengthUnit>(unitNames, "unit", text);
}

bool hasLengthUnit(std::string_view text)
{
    return unitAtEndOf(text).has_value();
}

Length Length::parse(std::string_view text, std::optional<LengthUnit> assumed)
{
    // Text copied from a paper may have a non-breaking space before the unit.
    const std::string plain = replaced(replaced(text, "\u00A0", " "), "\u202F", " ");
    const std::string_view tail = tailOf(plain);
    const std::string_view number = trimmed(std::string_view(plain).substr(0, plain.size() - tail.size()));
    const std::optional<LengthUnit> unit = trimmed(tail).empty() ? assumed : unitAtEndOf(plain);
    const std::optional<double> value = parseNumber(number);
    if (!unit || !value)
        throw Error(ErrorKind::Usage, "\"{:.40}\" is not a length in nm, um, mm or in, such as 0.25um", text);
    if (hasAmbiguousComma(number))
        throw Error(ErrorKind::Usage,
                    "the comma in \"{:.40}\" could be read in two ways. Use a point, or leave it out.", text);
    constexpr double min = 1e-9;
    constexpr double max = 1e12;
    if (*value < min || *value > max)
        throw Error(ErrorKind::Usage, "a length must be from {} to {}, not \"{:.40}\"", min, max, text);
    return {*value, *unit};
}

double Length::micrometres() const
{
    return value * sizeOf(unit);
}

std::string Length::text() const
{
    return fmt::format("{}{}", value, nameOf(unit));
}

UnitScale UnitScale::of(const FrameResult& result)
{
    const std::optional<PixelSize>& size = result.frame.pixelSize;
    const LengthUnit unit = result.measurements.unit;
    if (!size || unit == LengthUnit::Pixel)
        return {.isTimed = result.frame.rate.has_value()};
    return {unit, size->x / sizeOf(unit), size->y / sizeOf(unit), result.frame.rate.has_value(),
            size->sliceSpacing() * std::sqrt(size->x * size->y) / sizeOf(unit)};
}

double UnitScale::length(double pixels) const
{
    return pixels * std::sqrt(x * y);
}

double UnitScale::length(double across, double down) const
{
    return std::hypot(across * x, down * y);
}

std::string UnitScale::symbol(Dimension dimension) const
{
    switch (dimension) {
    case Dimension::Length:
        return std::string(symbolOf(unit));
    case Dimension::Area:
        return fmt::format("{}²", symbolOf(unit));
    case Dimension::Volume:
        return fmt::format("{}³", symbolOf(unit));
    case Dimension::Speed:
        return fmt::format("{}/{}", symbolOf(unit), isTimed ? "s" : "frame");
    default:
        return {};
    }
}

std::string UnitScale::suffix(Dimension dimension) const
{
    if (dimension == Dimension::Speed && (isTimed || isCalibrated()))
        return fmt::format("_{}_per_{}", nameOf(unit), isTimed ? "s" : "frame");
    if (isCalibrated() && (dimension == Dimension::Length || dimension == Dimension::Area))
        return fmt::format("_{}{}", nameOf(unit), dimension == Dimension::Area ? "2" : "");
    return isCalibrated() && dimension == Dimension::Volume ? fmt::format("_{}3", nameOf(unit)) : "";
}

double niceStep(double max)
{
    const double decade = std::pow(10, std::floor(std::log10(max)));
    for (const int step : {5, 2}) {
        if (step * decade <= max)
            return step * decade;
    }
    return decade;
}

std::string formatSignificant(double value, double reference, int digits)
{
    constexpr int maxDecimals = 12;
    const int integerDigits = reference == 0 ? 1 : static_cast<int>(std::floor(std::log10(std::abs(reference)))) + 1;
    return fmt::format("{:.{}f}", value, std::clamp(digits - integerDigits, 0, maxDecimals));
}

} // namespace ocellus::inline data
