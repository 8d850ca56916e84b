#include "engine/io/tiff/tiff_pixel_size.h"

#include "engine/base/text.h"
#include "engine/data/units.h"

#include <algorithm>
#include <cmath>

namespace ocellus::io {
namespace {

constexpr double micrometresPerInch = 25'400, micrometresPerCentimetre = 10'000;

struct TiffResolution {
    double x = 0, y = 0; ///< Pixels per unit

    static TiffResolution of(const TiffFile& file, float defaultValue)
    {
        const float x = file.field<float>(TIFFTAG_XRESOLUTION).value_or(defaultValue);
        return {x, file.field<float>(TIFFTAG_YRESOLUTION).value_or(x)};
    }
};

/// libtiff gives floats, so the digits past the sixth are only noise.
std::optional<double> sizeAtResolution(double resolution, double micrometresPerUnit)
{
    return parseNumber(fmt::format("{:.6g}", micrometresPerUnit / resolution));
}

/// Whether `perCentimetre` is `dpi` converted to centimetres and cut to two, one or no decimals.
bool isConvertedDpi(double perCentimetre, double dpi)
{
    const double exact = dpi / 2.54;
    const auto isCutTo = [&](double step) {
        const double steps = perCentimetre / step;
        return std::abs(steps - std::round(steps)) < 1e-3 && std::abs(perCentimetre - exact) < step;
    };
    return std::abs(perCentimetre - exact) < 0.011 || isCutTo(0.1) || isCutTo(1);
}

constexpr std::array commonDpi{72,  75,  90,  96,  100, 120, 144, 150, 160,  180,  192,  200,  220,  240,  288, 300,
                               320, 350, 360, 400, 480, 600, 720, 800, 1200, 1440, 2400, 3200, 4800, 6400, 9600};

bool isCommonDpi(double resolution, double micrometresPerUnit)
{
    return std::ranges::any_of(commonDpi, [&](double dpi) {
        if (micrometresPerUnit == micrometresPerInch)
            return std::abs(resolution - dpi) < 0.03; // It may have been rounded to whole pixels per metre
        return micrometresPerUnit == micrometresPerCentimetre && isConvertedDpi(resolution, dpi);
    });
}

/// A heuristic for a resolution that nothing else in the file confirms.
bool isScreenOrPrintResolution(double perCentimetre)
{
    // A default value, or dpi stored with the wrong unit.
    if (perCentimetre == 1 || perCentimetre == 72 || perCentimetre == 96)
        return true;
    // A screen can have any whole dpi. But 254 dpi is 100 per centimetre, which is more likely a calibration.
    constexpr double maxScreenDpi = 600;
    const double dpi = std::round(perCentimetre * 2.54);
    const bool isWholeDpi = dpi >= 50 && dpi <= maxScreenDpi && std::abs(perCentimetre - dpi / 2.54) < 0.011;
    return (isWholeDpi && perCentimetre != std::round(perCentimetre)) ||
           isCommonDpi(perCentimetre, micrometresPerCentimetre);
}

} // namespace

std::optional<PixelSize> validPixelSize(std::optional<double> x, std::optional<double> y, std::optional<double> z)
{
    const auto isLength = [](std::optional<double> length) { return length > 0 && std::isfinite(*length); };
    if (!isLength(x) || !isLength(y))
        return std::nullopt;
    return PixelSize{*x, *y, isLength(z) ? z : std::nullopt};
}

std::optional<PixelSize> imageJPixelSize(const TiffFile& file, const ImageJDescription& description)
{
    const TiffResolution resolution = TiffResolution::of(file, 1);
    double xUnit = micrometresIn(description.xUnit).value_or(0);
    double yUnit = micrometresIn(description.yUnit).value_or(0);
    // With this spelling, ImageJ takes the resolution in the tag's unit.
    if (description.xUnit == "um" && file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER) {
        xUnit *= micrometresPerCentimetre;
        yUnit *= micrometresPerCentimetre;
    }
    // ImageJ adopts the print resolution of a file that it opens, and saves it like a calibration.
    if (isCommonDpi(resolution.x, xUnit) && isCommonDpi(resolution.y, yUnit))
        return std::nullopt;
    return validPixelSize(sizeAtResolution(resolution.x, xUnit), sizeAtResolution(resolution.y, yUnit),
                          description.spacing.value_or(0) * micrometresIn(description.zUnit).value_or(0));
}

std::optional<PixelSize> resolutionPixelSize(const TiffFile& file)
{
    const TiffResolution resolution = TiffResolution::of(file, 0);
    if (resolution.x <= 0)
        return std::nullopt;
    // libtiff drops the codes that DNG added, for millimetres and micrometres.
    constexpr std::uint64_t millimetre = 4;
    constexpr std::uint64_t micrometre = 5;
    const std::optional<std::uint16_t> known = file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);
    const std::uint64_t code = known ? *known : file.entry(TIFFTAG_RESOLUTIONUNIT).value_or(TiffEntry()).value;
    double unit = 0; // Dpi values are nearly always meant for printers.
    if (code == RESUNIT_CENTIMETER && !isScreenOrPrintResolution(resolution.x))
        unit = micrometresPerCentimetre;
    else if (code == millimetre && !isCommonDpi(10 * resolution.x, micrometresPerCentimetre))
        unit = 1000;
    else if (code == micrometre)
        unit = 1;
    return validPixelSize(sizeAtResolution(resolution.x, unit), sizeAtResolution(resolution.y, unit));
}

} // namespace ocellus::io
