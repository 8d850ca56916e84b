#pragma once

#include "engine/data/frame.h"

namespace ocellus::inline data {

/// ASCII names, as used in options, files and column names.
constexpr std::array<std::string_view, 5> unitNames{"px", "nm", "um", "mm", "in"};

constexpr std::string_view nameOf(LengthUnit unit)
{
    return unitNames.at(static_cast<std::size_t>(unit));
}

/// The symbol for display, as in "µm".
std::string_view symbolOf(LengthUnit unit);

/// Micrometres per unit, for a spelling found in files, such as "nm", "micron" or "µm". None for others, such as
/// "pixel".
std::optional<double> micrometresIn(std::string_view unit);

/// Seconds per unit, for a spelling found in files, such as "ms" or "min". None for others.
std::optional<double> secondsIn(std::string_view unit);

/// Throws an Error that lists the units.
LengthUnit parseUnit(std::string_view text);

/// A physical length, in the unit that it was given in.
struct Length {
    double value = 1;
    LengthUnit unit = LengthUnit::Micrometre;

    /// Parses "0.25um" or "0,25 µm". Without `assumed`, the unit is required. Throws an Error that says what is wrong.
    static Length parse(std::string_view text, std::optional<LengthUnit> assumed = {});

    double micrometres() const;

    /// Text that parse() reads back exactly.
    std::string text() const;
    bool operator==(const Length&) const = default;
};

/// Whether the text ends in a physical length unit.
bool hasLengthUnit(std::string_view text);

/// Converts from pixels and frames to a frame's output units. The default is the identity.
struct UnitScale {
    LengthUnit unit = LengthUnit::Pixel;
    double x = 1, y = 1;
    bool isTimed = false;
    double z = 1; ///< Of a slice

    static UnitScale of(const FrameResult& result);

    bool isCalibrated() const { return unit != LengthUnit::Pixel; }

    /// Converts a length with no direction. For non-square pixels it uses the geometric mean, which preserves areas.
    double length(double pixels) const;
    double length(double across, double down) const;

    /// As in "µm²" and "µm/s"; empty for a plain number.
    std::string symbol(Dimension dimension) const;

    /// For a column's name, as in "_um2" and "_um_per_s"; empty where the number is still in pixels and frames.
    std::string suffix(Dimension dimension) const;

    bool operator==(const UnitScale&) const = default;
};

/// The largest value of 1, 2 or 5 times a power of ten that does not exceed `max`.
double niceStep(double max);

/// Formats `value` without an exponent, using the decimals that would give `reference` that many significant digits.
std::string formatSignificant(double value, double reference, int digits = 3);

} // namespace ocellus::inline data
