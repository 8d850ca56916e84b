#pragma once

#include "engine/core/frame.h"

namespace ocellus {

/// In ASCII, as options, files and column names have them.
constexpr std::array<std::string_view, 5> unitNames{"px", "nm", "um", "mm", "in"};

constexpr std::string_view nameOf(LengthUnit unit)
{
    return unitNames.at(static_cast<std::size_t>(unit));
}

/// As people read it: "µm".
std::string_view symbolOf(LengthUnit unit);

/// For a unit as files spell it, such as "nm", "micron" or "µm". None for any other, such as "pixel".
std::optional<double> micrometresIn(std::string_view unit);

/// Throws an Error that lists the units.
LengthUnit parseUnit(std::string_view text);

/// A real length, in the unit that it was given in.
struct Length {
    double value = 1;
    LengthUnit unit = LengthUnit::Micrometre;

    /// As in "0.25um" or "0,25 µm". Without `assumed`, the unit must be there. Throws an Error that says what is wrong.
    static Length parse(std::string_view text, std::optional<LengthUnit> assumed = {});

    double micrometres() const;

    /// What parse() reads back exactly.
    std::string text() const;
    bool operator==(const Length&) const = default;
};

/// Whether the text ends in a unit of Length.
bool hasLengthUnit(std::string_view text);

enum class Dimension { None, Count, Length, Area, Speed };

/// From pixels and frames to the units that a frame's numbers are given in. By default it changes nothing.
struct UnitScale {
    LengthUnit unit = LengthUnit::Pixel;
    double x = 1, y = 1;
    bool isTimed = false;

    static UnitScale of(const FrameResult& result);

    bool isCalibrated() const { return unit != LengthUnit::Pixel; }

    /// For a length with no direction. Where pixels are not square, areas stay true.
    double length(double pixels) const;
    double length(double across, double down) const;

    /// As in "µm²" and "µm/s"; empty for a plain number.
    std::string symbol(Dimension dimension) const;

    /// For a column's name, as in "_um2" and "_um_per_s"; empty where the number is still in pixels and frames.
    std::string suffix(Dimension dimension) const;

    bool operator==(const UnitScale&) const = default;
};

/// The largest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is not above `most`.
double niceStep(double max);

/// With as many decimals as give `measure` that many digits, and no exponent.
std::string formatSignificant(double value, double measure, int digits = 3);

} // namespace ocellus
