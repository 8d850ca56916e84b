#include "engine/io/tiff/tiff_layout.h"

#include <map>

namespace ocellus::io {
namespace {

RawFormat tiffSampleFormat(const TiffFile& file)
{
    RawFormat format{.bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE).value_or(1)};
    const int kind = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT).value_or(SAMPLEFORMAT_UINT);
    if (kind == SAMPLEFORMAT_INT)
        format.kind = RawFormat::Kind::Signed;
    if (kind == SAMPLEFORMAT_IEEEFP)
        format.kind = RawFormat::Kind::Float;
    if (kind > SAMPLEFORMAT_VOID)
        throw unsupportedTiff("complex samples");
    if (!format.isSupported())
        throw unsupportedTiff(
            fmt::format("{}-bit {}", format.bits, format.kind == RawFormat::Kind::Float ? "floats" : "integers"));
    return format;
}

std::string describeTiffCompression(int code)
{
    static const std::map<int, std::string_view> names{
        {22610, "JPEG XR"},   {33003, "JPEG 2000"}, {33004, "JPEG 2000"}, {33005, "JPEG 2000"}, {34712, "JPEG 2000"},
        {34892, "lossy DNG"}, {34713, "Nikon NEF"}, {34933, "PNG"},       {34934, "JPEG XR"},   {50002, "JPEG XL"},
        {52546, "JPEG XL"},   {65000, "EER"},       {65001, "EER"},       {65002, "EER"}};
    const auto name = names.find(code);
    return name == names.end() ? fmt::format("compression {}", code)
                               : fmt::format("{} compression ({})", name->second, code);
}

/// Whether the last sample of each pixel is opacity rather than data.
bool hasTiffAlpha(const TiffFile& file, const TiffLayout& layout)
{
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    if (TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 && count > 0 &&
        kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED)
        return layout.storedChannels > 1;
    // OpenCV does not label the fourth channel of RGB. libtiff makes up the missing tag, so ask the file.
    return layout.photometric == PHOTOMETRIC_RGB && layout.storedChannels == 4 && !file.entry(TIFFTAG_EXTRASAMPLES);
}

} // namespace

TiffLayout::TiffLayout(const TiffFile& file)
    : format(tiffSampleFormat(file)), storedChannels(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL).value_or(1)),
      photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC).value_or(PHOTOMETRIC_MINISBLACK)),
      compression(file.field<std::uint16_t>(TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE)),
      planar(storedChannels > 1 && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
{

    if (!TIFFIsCODECConfigured(compression))
        throw unsupportedTiff(describeTiffCompression(compression));
    hasAlpha = hasTiffAlpha(file, *this);
    int channels = storedChannels - (hasAlpha ? 1 : 0);
    if (photometric > PHOTOMETRIC_RGB)
        channels = storedChannels >= 3 && photometric != PHOTOMETRIC_PALETTE ? 3 : 1;
    hasAlpha &= storedChannels == channels + 1;
    shape = checkedShape(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH).value_or(0),
                         file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH).value_or(0), channels);
}

bool TiffLayout::storesValues() const
{
    const bool unpackedByJpeg = photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar;
    return photometric <= PHOTOMETRIC_MASK || photometric == PHOTOMETRIC_CFA || unpackedByJpeg;
}

std::string TiffLayout::describeColours() const
{
    constexpr int linearRaw = 34892;
    static const std::map<int, std::string_view> names{
        {PHOTOMETRIC_SEPARATED, "CMYK"}, {PHOTOMETRIC_YCBCR, "YCbCr"},    {PHOTOMETRIC_CIELAB, "CIE Lab"},
        {PHOTOMETRIC_ICCLAB, "ICC Lab"}, {PHOTOMETRIC_ITULAB, "ITU Lab"}, {PHOTOMETRIC_LOGL, "LogL"},
        {PHOTOMETRIC_LOGLUV, "LogLuv"},  {linearRaw, "linear raw DNG"},   {PHOTOMETRIC_PALETTE, "palette"}};
    const auto name = names.find(photometric);
    std::string space = name == names.end() ? fmt::format("colour space {}", photometric) : std::string(name->second);
    if (photometric == PHOTOMETRIC_SEPARATED && storedChannels < 4)
        space = "separated inks";
    return fmt::format("{}{}-bit {}{}", planar ? "planar " : "", format.bits,
                       format.kind == RawFormat::Kind::Float ? "float " : "", space);
}

std::uint64_t TiffLayout::planeStride(const TiffFile& file) const
{
    TIFF* tiff = file.handle();
    if (compression != COMPRESSION_NONE || TIFFIsTiled(tiff) || !storesValues())
        throw unsupportedTiff("a stack of compressed, tiled or colour-coded planes behind one directory");
    const std::uint32_t last = TIFFNumberOfStrips(tiff) - 1;
    const std::uint32_t rows = std::max(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP).value_or(shape.height), 1U);
    const std::uint64_t lastBytes = TIFFVStripSize64(tiff, (shape.height - 1) % rows + 1);
    const std::uint64_t start = TIFFGetStrileOffset(tiff, 0);
    const std::uint64_t lastStart = TIFFGetStrileOffset(tiff, last);
    file.require(lastStart >= start && lastStart <= file.size() && lastBytes > 0);
    return lastStart + lastBytes - start;
}

} // namespace ocellus::io
