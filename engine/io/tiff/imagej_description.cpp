#include "engine/io/tiff/imagej_description.h"

#include "engine/base/text.h"
#include "engine/data/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace ocellus::io {
namespace {

using ImageJLines = std::map<std::string_view, std::string_view>;

/// ImageJ writes non-ASCII characters as Java escapes, such as "\u00B5m".
std::string withoutJavaEscapes(std::string_view text)
{
    constexpr std::size_t longestUnit = 100;
    // A unit in Latin-1, or with a stray backslash, must stay as it is.
    const std::string_view unit = text.substr(0, longestUnit);
    return unit.find("\\u") == std::string_view::npos ? std::string(unit) : withEscapesDecoded(unit);
}

std::optional<ValueCalibration> valueCalibrationOf(ImageJLines& lines)
{
    using enum ValueCalibration::Function;
    const double number = parseNumber(lines["cf"]).value_or(-1);
    if (number == static_cast<int>(OpticalDensity))
        return ValueCalibration{OpticalDensity};
    if (number < 0 || number > static_cast<int>(ExponentialRecovery) || !parseNumber(lines["c0"]) ||
        !parseNumber(lines["c1"]))
        return std::nullopt;
    ValueCalibration calibration{.function = static_cast<ValueCalibration::Function>(static_cast<int>(number)),
                                 .clipsAtZero = lines["zeroclip"] == "true"};
    std::ranges::transform(std::array{"c0", "c1", "c2", "c3", "c4"}, calibration.coefficients.begin(),
                           [&](const char* key) { return parseNumber(lines[key]).value_or(0); });
    const bool changesNothing =
        calibration.function == Line && calibration.coefficients[0] == 0 && calibration.coefficients[1] == 1;
    return changesNothing ? std::nullopt : std::optional(calibration);
}

} // namespace

std::optional<ImageJDescription> ImageJDescription::parse(std::string_view text)
{
    // ImageJ2 writes the same lines through SCIFIO.
    if (!text.starts_with("ImageJ=") && !text.starts_with("SCIFIO="))
        return std::nullopt;
    ImageJLines lines;
    for (const std::string_view line : split(text, '\n')) {
        if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
            lines[trimmed(line.substr(0, equals))] = trimmed(line.substr(equals + 1));
    }
    const auto count = [&](std::string_view key) {
        return static_cast<int>(std::clamp(parseNumber(lines[key]).value_or(1), 1.0, 1e9));
    };
    const auto unit = [&](std::string_view key) {
        return withoutJavaEscapes(lines[lines[key].empty() ? "unit" : key]);
    };
    ImageJDescription description{.images = count("images"),
                                  .channels = count("channels"),
                                  .slices = count("slices"),
                                  .times = count("frames"),
                                  .xUnit = unit("unit"),
                                  .yUnit = unit("yunit"),
                                  .zUnit = unit("zunit"),
                                  .calibration = valueCalibrationOf(lines),
                                  .isIndexedColour = lines["8bitcolor"] == "true"};

    const double interval = parseNumber(lines["finterval"]).value_or(0) *
                            (lines["tunit"].empty() ? 1 : secondsIn(withoutJavaEscapes(lines["tunit"])).value_or(0));
    if (interval > 0)
        description.frameInterval = interval;

    // ImageJ omits a spacing of 1, and treats images that are neither channels nor time points as slices.
    if (const std::optional<double> spacing = parseNumber(lines["spacing"]))
        description.spacing = std::abs(*spacing);
    else if (description.slices > 1 || (description.images > 1 && description.channels == 1 && description.times == 1))
        description.spacing = 1;
    return description;
}

std::optional<Hyperstack> ImageJDescription::hyperstack(int pages) const
{
    // A plain stack with a frame interval is a time series.
    if (channels == 1 && slices == 1 && times == 1 && pages > 1 && frameInterval)
        return Hyperstack::inOrder(1, 1, pages, "czt");
    if (1.0 * channels * slices * times != pages)
        return std::nullopt;
    return Hyperstack::inOrder(channels, slices, times, "czt");
}

std::string ImageJDescription::format(const SeriesInfo& series, const std::optional<PixelSize>& size)
{
    std::string text = "ImageJ=1.11a\n";
    int axes = 0;
    for (const auto& [key, count] : {std::pair("channels", static_cast<int>(series.channels.size())),
                                     {"slices", series.slices},
                                     {"frames", series.times}}) {
        if (count > 1)
            text += fmt::format("{}={}\n", key, count);
        axes += count > 1 ? 1 : 0;
    }
    text += axes > 1 ? "hyperstack=true\n" : "";
    text += series.channels.size() > 1 ? "mode=composite\n" : "";
    text += size ? "unit=micron\n" : "";
    text += size && size->z ? fmt::format("spacing={}\n", *size->z) : "";
    return text + (series.frameInterval ? fmt::format("finterval={}\n", *series.frameInterval) : "");
}

} // namespace ocellus::io
