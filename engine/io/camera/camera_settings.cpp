#include "engine/io/camera/camera_settings.h"

#include "engine/base/text.h"

#include <array>
#include <cmath>

namespace ocellus::io {

std::string CameraState::describe() const
{
    std::string text = fmt::format("{}×{}", format.shape.width, format.shape.height);
    if (settings.pixelFormat)
        text += " " + *settings.pixelFormat;
    if (settings.region && (settings.region->left != 0 || settings.region->top != 0))
        text += fmt::format(" from {},{}", settings.region->left, settings.region->top);
    if (settings.rate)
        text += fmt::format(", {:.5g} frames a second", *settings.rate);
    if (settings.exposure)
        text += ", exposure " + formatExposure(*settings.exposure);
    if (settings.gain)
        text += fmt::format(", gain {:.4g}", *settings.gain);
    return text;
}

Seconds parseExposure(std::string_view text)
{
    // Both the micro sign and the Greek letter are typed for "micro".
    constexpr std::array<std::pair<std::string_view, double>, 5> units{
        {{"us", 1e-6}, {"\u00B5s", 1e-6}, {"\u03BCs", 1e-6}, {"ms", 1e-3}, {"s", 1}}};
    const std::string time = toLower(trimmed(text));
    for (const auto& [unit, seconds] : units) {
        if (!time.ends_with(unit))
            continue;
        const std::string_view digits = trimmed(std::string_view(time).substr(0, time.size() - unit.size()));
        if (const double number = parseNumber(digits).value_or(0); number > 0 && !hasAmbiguousComma(digits))
            return Seconds(number * seconds);
    }
    throw Error(ErrorKind::Usage, "\"{:.40}\" is not a time with its unit, such as 250us or 2ms", text);
}

std::string formatExposure(Seconds exposure)
{
    const double seconds = exposure.count();
    if (seconds >= 1)
        return fmt::format("{:.5g} s", seconds);
    return seconds >= 1e-3 ? fmt::format("{:.5g} ms", seconds * 1e3) : fmt::format("{:.5g} µs", seconds * 1e6);
}

double parseGain(std::string_view text)
{
    if (const std::optional<double> gain = parseNumber(trimmed(text)))
        return *gain;
    throw Error(ErrorKind::Usage, "\"{:.40}\" is not a number", text);
}

Box parseSensorRegion(std::string_view text)
{
    std::vector<int> numbers;
    const std::vector<std::string_view> parts = split(text, ',');
    for (const std::string_view part : parts) {
        const double number = parseNumber(trimmed(part)).value_or(-1);
        if (number >= (numbers.size() < 2 ? 0 : 1) && number <= maxSide && number == std::floor(number))
            numbers.push_back(static_cast<int>(number));
    }
    if (parts.size() != 4 || numbers.size() != 4)
        throw Error(ErrorKind::Usage, "\"{:.40}\" is not X,Y,W,H in whole pixels, such as 0,0,640,480", text);
    return Box::of({numbers[2], numbers[3]}).translated(numbers[0], numbers[1]);
}

std::string formatSensorRegion(const Box& region)
{
    return fmt::format("{},{},{},{}", region.left, region.top, region.width(), region.height());
}

} // namespace ocellus::io
