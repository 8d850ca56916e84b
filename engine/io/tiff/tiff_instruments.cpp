#include "engine/io/tiff/tiff_instruments.h"

#include "engine/base/text.h"
#include "engine/data/units.h"
#include "engine/io/byte_reader.h"
#include "engine/io/tiff/tiff_pixel_size.h"

#include <bit>
#include <cmath>
#include <map>

namespace ocellus::io {
namespace {

namespace private_tag {
constexpr std::uint32_t metaMorphSettings = 33628, metaMorphPlanes = 33629; // UIC1 and UIC2
constexpr std::uint32_t zeissSem = 34118, ipLabPlanes = 34122, lsmInfo = 34412;
constexpr std::uint32_t feiSfeg = 34680, feiHelios = 34682, nihImageHeader = 43314;
} // namespace private_tag

constexpr double micrometresPerMetre = 1e6;

/// What lies between the first `start` and the next of `ends`.
std::string_view textAfter(std::string_view text, std::string_view start, std::string_view ends = "\r\n")
{
    const std::size_t at = text.find(start);
    const std::string_view rest = at == std::string_view::npos ? "" : text.substr(at + start.size());
    return trimmed(rest.substr(0, rest.find_first_of(ends)));
}

/// Rounds off the floating-point noise of the unit conversion.
std::optional<double> convertedLength(std::optional<double> length, std::optional<double> micrometresPerUnit)
{
    return length && micrometresPerUnit ? parseNumber(fmt::format("{:.12g}", *length * *micrometresPerUnit))
                                        : std::nullopt;
}

/// An INI file in metres. [Scan] describes the beam that made this image; [EScan] and [IScan] each describe one beam.
std::optional<PixelSize> feiPixelSize(std::string_view text)
{
    for (const std::string_view section : {textAfter(text, "[Scan]", "["), text}) {
        const auto length = [&](std::string_view key) {
            return convertedLength(parseNumber(textAfter(section, key)), micrometresPerMetre);
        };
        const std::optional<double> x = length("PixelWidth=");
        if (const auto size = validPixelSize(x, length("PixelHeight=").value_or(x.value_or(0))))
            return size;
    }
    return std::nullopt;
}

/// A line with a key, and under it one such as "Image Pixel Size = 25.00 nm".
std::optional<PixelSize> zeissSemPixelSize(std::string_view text, double imageWidth)
{
    std::map<std::string_view, std::string_view> values;
    const std::vector<std::string_view> lines = split(text, '\n');
    for (std::size_t i = 1; i < lines.size(); ++i)
        values.try_emplace(trimmed(lines[i - 1]), textAfter(lines[i], "="));
    const auto length = [&](std::string_view key) {
        const std::string_view value = values[key];
        const std::size_t unit = value.find_last_of("0123456789.") + 1;
        return convertedLength(parseNumber(trimmed(value.substr(0, unit))), micrometresIn(value.substr(unit)));
    };
    if (const std::optional<double> size = length("AP_IMAGE_PIXEL_SIZE"))
        return validPixelSize(size, size);

    // Older versions state only the field's width, and a pixel of their display, which is always 1024 wide.
    constexpr double displayWidth = 1024;
    const double field = length("AP_WIDTH").value_or(length("AP_PIXEL_SIZE").value_or(0) * displayWidth);
    const double size = field / parseNumber(trimmed(split(values["DP_IMAGE_STORE"], '*').front())).value_or(imageWidth);
    return validPixelSize(size, size);
}

/// The start of the structure CZ_LSMINFO.
struct LsmInfo {
    std::int32_t slices = 0, times = 0;
    double x = 0, y = 0, z = 0; ///< In metres

    static std::optional<LsmInfo> of(const TiffFile& file)
    {
        const std::string_view bytes = file.privateField(private_tag::lsmInfo);
        if (bytes.size() < 64 || !bytes.starts_with("LI"))
            return std::nullopt;
        const auto count = [&](std::size_t at) { return static_cast<std::int32_t>(littleEndian(bytes, at, 4)); };
        const auto length = [&](std::size_t at) { return std::bit_cast<double>(unsigned64At(bytes, at)); };
        return LsmInfo{count(16), count(24), length(40), length(48), length(56)};
    }
};

/// The tag holds pairs of a setting's number and its value, or the offset of that.
std::optional<PixelSize> metaMorphPixelSize(const TiffFile& file)
{
    enum Setting : std::uint64_t { IsCalibrated = 3, PixelWidth, PixelHeight, UnitName };
    constexpr std::uint64_t maxSettings = 1000;
    constexpr std::uint64_t maxUnitLength = 64;
    const std::optional<TiffEntry> list = file.entry(private_tag::metaMorphSettings);
    if (!list || list->type != TIFF_LONG)
        return std::nullopt;
    std::map<std::uint64_t, std::uint64_t> settings;
    for (std::uint64_t i = 0; i < std::min(list->count, maxSettings); ++i)
        settings.try_emplace(file.numberAt(list->value + 8 * i, 4), file.numberAt(list->value + 8 * i + 4, 4));
    const bool isOff = settings.contains(IsCalibrated) && settings[IsCalibrated] == 0;
    if (isOff || settings[PixelWidth] == 0 || settings[UnitName] == 0)
        return std::nullopt;

    const auto fractionAt = [&](std::uint64_t offset) {
        return std::abs(1.0 * static_cast<std::int32_t>(file.numberAt(offset, 4))) / file.numberAt(offset + 4, 4);
    };
    const std::string name =
        file.bytesAt(settings[UnitName] + 4, std::min(file.numberAt(settings[UnitName], 4), maxUnitLength));
    const std::optional<double> unit = micrometresIn(name.substr(0, name.find('\0')));
    // Each plane's record starts with its distance in micrometres, which is 0 in a time series.
    const std::optional<TiffEntry> planes = file.entry(private_tag::metaMorphPlanes);
    return validPixelSize(
        convertedLength(fractionAt(settings[PixelWidth]), unit),
        convertedLength(fractionAt(settings[settings[PixelHeight] == 0 ? PixelWidth : PixelHeight]), unit),
        planes && planes->count > 1 ? fractionAt(planes->value) : 0);
}

/// Newer MetaMorph writes XML, with elements such as <prop id="spatial-calibration-x" type="float" value="0.65"/>.
std::optional<PixelSize> metaSeriesPixelSize(std::string_view xml)
{
    const auto property = [&](std::string_view name) {
        return textAfter(textAfter(xml, fmt::format("\"spatial-calibration-{}\"", name), ">"), "value=\"", "\"");
    };
    const std::optional<double> unit = property("state") == "off" ? std::nullopt : micrometresIn(property("units"));
    return validPixelSize(convertedLength(parseNumber(property("x")), unit),
                          convertedLength(parseNumber(property("y")), unit));
}

} // namespace

std::optional<PixelSize> instrumentPixelSize(const TiffFile& file)
{
    for (const std::uint32_t tag : {private_tag::feiHelios, private_tag::feiSfeg}) {
        if (const std::string_view text = file.privateText(tag); !text.empty())
            return feiPixelSize(text);
    }
    if (const std::string_view text = file.privateText(private_tag::zeissSem); !text.empty())
        return zeissSemPixelSize(text, file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH).value_or(0));
    if (const std::optional<LsmInfo> lsm = LsmInfo::of(file))
        return validPixelSize(convertedLength(lsm->x, micrometresPerMetre),
                              convertedLength(lsm->y, micrometresPerMetre),
                              convertedLength(lsm->slices > 1 ? lsm->z : 0, micrometresPerMetre));
    const std::string_view description = file.text(TIFFTAG_IMAGEDESCRIPTION);
    if (description.starts_with("<MetaData>"))
        return metaSeriesPixelSize(description);
    if (description.starts_with("Aperio")) {
        const std::optional<double> size = parseNumber(textAfter(description, "|MPP =", "|"));
        return validPixelSize(size, size);
    }
    return file.privateField(private_tag::metaMorphSettings).empty() ? std::nullopt : metaMorphPixelSize(file);
}

bool hasInstrumentPalette(const TiffFile& file)
{
    return LsmInfo::of(file) || file.entry(private_tag::metaMorphPlanes) ||
           file.text(TIFFTAG_IMAGEDESCRIPTION).starts_with("<MetaData>");
}

std::uint64_t instrumentPlaneCount(const TiffFile& file)
{
    constexpr std::uint64_t nihSliceCountOffset = 260;
    std::uint64_t count = 1;
    if (const std::optional<TiffEntry> planes = file.entry(private_tag::metaMorphPlanes))
        count = planes->count;
    else if (const std::optional<TiffEntry> ipLab = file.entry(private_tag::ipLabPlanes); ipLab && ipLab->count == 1)
        count = ipLab->value;
    else if (const std::optional<TiffEntry> nih = file.entry(private_tag::nihImageHeader); nih && nih->count == 256)
        count = file.numberAt(nih->value + nihSliceCountOffset, 2);
    return std::max<std::uint64_t>(count, 1);
}

std::optional<Hyperstack> lsmHyperstack(const TiffFile& file, int pages)
{
    const std::optional<LsmInfo> lsm = LsmInfo::of(file);
    if (!lsm || lsm->slices < 1 || 1.0 * lsm->slices * lsm->times != pages)
        return std::nullopt;
    return Hyperstack::inOrder(1, lsm->slices, lsm->times, "czt");
}

} // namespace ocellus::io
