#include "engine/io/tiff/tiff_page.h"

#include "engine/io/orientation.h"
#include "engine/io/tiff/tiff_samples.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace ocellus::io {
namespace {

using TiffPalette = std::array<std::span<const std::uint16_t>, 3>;

Image readThroughRgba(TiffFile& file, const TiffLayout& layout, const Allocator& allocate)
{
    // Setting up the conversion fails only for what libtiff cannot convert.
    TIFFRGBAImage conversion{};
    std::array<char, 1024> message{};
    if (TIFFRGBAImageBegin(&conversion, file.handle(), 1, message.data()) != 1)
        throw unsupportedTiff(layout.describeColours());
    const std::unique_ptr<TIFFRGBAImage, void (*)(TIFFRGBAImage*)> cleanup(&conversion, TIFFRGBAImageEnd);
    conversion.req_orientation = conversion.orientation; // Leaves the pixels in place

    const Shape shape = layout.shape;
    std::vector<std::uint32_t> words(shape.pixels());
    file.require(TIFFRGBAImageGet(&conversion, words.data(), shape.width, shape.height) == 1);
    Image image(shape, SampleType::UInt8, allocate);
    auto next = image.samples<std::uint8_t>().begin();
    for (const std::uint32_t word : words) {
        for (int channel = 0; channel < shape.channels; ++channel)
            *next++ = static_cast<std::uint8_t>(word >> (8 * channel));
    }
    return image;
}

TiffPalette paletteOf(const TiffFile& file, const TiffLayout& layout)
{
    if (deviceTypeOf(layout.format.sampleType()) == SampleType::Float32)
        throw unsupportedTiff(layout.describeColours());
    std::array<const std::uint16_t*, 3> maps{};
    file.require(TIFFGetField(file.handle(), TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) == 1);
    const std::size_t size = std::size_t{1} << layout.format.bits;
    return {{{maps[0], size}, {maps[1], size}, {maps[2], size}}};
}

Image paletteColours(const Image& stored, const TiffPalette& palette, const Allocator& allocate)
{
    // Old programs wrote 8-bit colours where the standard has 16-bit ones.
    const bool wide =
        std::ranges::any_of(palette, [](std::span<const std::uint16_t> map) { return std::ranges::max(map) > 255; });
    const Image indices = stored.as(SampleType::UInt16);
    Image image({stored.shape().width, stored.shape().height, 3}, SampleType::UInt8, allocate);
    auto next = image.samples<std::uint8_t>().begin();
    for (const std::uint16_t index : indices.samples<std::uint16_t>()) {
        for (const std::span<const std::uint16_t> map : palette)
            *next++ = static_cast<std::uint8_t>(wide ? map[index] >> 8 : map[index]);
    }
    return image;
}

void invertSamples(Image& image, const RawFormat& format)
{
    double white = format.kind == RawFormat::Kind::Float ? 1 : -1;
    if (format.kind == RawFormat::Kind::Unsigned)
        white += std::ldexp(1.0, format.bits);
    withSampleType(image.type(), [&]<typename Sample>(Sample) {
        for (Sample& sample : image.samples<Sample>())
            sample = static_cast<Sample>(white - sample);
    });
}

bool hasInvertedLut(const TiffFile& file, const TiffLayout& layout)
{
    if (layout.photometric != PHOTOMETRIC_PALETTE)
        return layout.photometric == PHOTOMETRIC_MINISWHITE;
    return std::ranges::all_of(paletteOf(file, layout),
                               [](std::span<const std::uint16_t> map) { return map.front() > map.back(); });
}

/// ImageJ calibrates only grey integers of 8 or 16 bits, and has optical density only for 8.
bool takesCalibration(const TiffLayout& layout, const ValueCalibration& calibration)
{
    const int maxBits = calibration.function == ValueCalibration::Function::OpticalDensity ? 8 : 16;
    return layout.shape.channels == 1 && layout.format.kind != RawFormat::Kind::Float && layout.format.bits <= maxBits;
}

Image readValues(TiffFile& file, const TiffLayout& layout, int plane, const TiffInterpretation& interpretation,
                 const Allocator& allocate)
{
    const auto read = [&](const Allocator& allocator) {
        return readTiffSamples(file, layout, plane, 0, layout.shape.channels, allocator);
    };
    if (layout.photometric == PHOTOMETRIC_PALETTE && !interpretation.paletteIsDisplayOnly)
        return paletteColours(read(allocateOnHeap), paletteOf(file, layout), allocate);
    if (interpretation.calibration && takesCalibration(layout, *interpretation.calibration)) {
        // ImageJ shifts signed samples to unsigned, and its function applies to the shifted values.
        const int offset = layout.format.kind == RawFormat::Kind::Signed ? 1 << (layout.format.bits - 1) : 0;
        return interpretation.calibration->apply(read(allocateOnHeap).as(deviceTypeOf(layout.format.sampleType())),
                                                 offset, hasInvertedLut(file, layout), allocate);
    }
    if (layout.photometric == PHOTOMETRIC_YCBCR)
        file.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    Image image = read(allocate);
    if (layout.photometric == PHOTOMETRIC_MINISWHITE && !interpretation.inversionIsDisplayOnly)
        invertSamples(image, layout.format);
    return image;
}

bool hasOneTiffColour(const Image& image)
{
    const std::span<const std::byte> bytes = image.bytes();
    const std::size_t pixel = image.format().pixelBytes();
    return std::ranges::equal(bytes.subspan(pixel), bytes.first(bytes.size() - pixel));
}

double fullScaleOf(const RawFormat& format)
{
    if (format.kind == RawFormat::Kind::Float)
        return 1;
    return std::ldexp(1.0, format.bits - (format.kind == RawFormat::Kind::Signed ? 1 : 0)) - 1;
}

/// Composites a single-colour image by its alpha: a dark colour on white, and a light one on black.
void compositeFlatColour(Image& image, double white, const Image& alpha, double opaque)
{
    const int channels = image.shape().channels;
    std::vector<double> colour(channels);
    for (int channel = 0; channel < channels; ++channel)
        colour.at(channel) = image.at(0, 0, channel);
    const double background = std::ranges::max(colour) < white / 2 ? white : 0;
    const Image opacities = alpha.as(SampleType::Float32);
    Image result(image.shape(), SampleType::Float32);
    auto next = result.samples<float>().begin();
    for (const float opacity : opacities.samples<float>()) {
        for (const double value : colour)
            *next++ = static_cast<float>(std::lerp(background, value, opacity / opaque));
    }
    const Image converted = result.as(image.type());
    std::ranges::copy(converted.bytes(), image.bytes().begin());
}

Image readAsStored(TiffFile& file, int plane, const TiffInterpretation& interpretation, const Allocator& allocate)
{
    const TiffLayout layout(file);
    if (!layout.storesValues()) {
        if (plane > 0)
            throw unsupportedTiff("a volume in " + layout.describeColours());
        return readThroughRgba(file, layout, allocate);
    }
    Image image = readValues(file, layout, plane, interpretation, allocate);
    // An image of one colour may have its drawing in alpha alone.
    if (layout.hasAlpha && hasOneTiffColour(image)) {
        const Image alpha = readTiffSamples(file, layout, plane, layout.shape.channels, 1, allocateOnHeap);
        const double opaque = fullScaleOf(layout.format);
        if (!hasOneTiffColour(alpha))
            compositeFlatColour(image, layout.photometric == PHOTOMETRIC_PALETTE ? 255 : opaque, alpha, opaque);
    }
    return image;
}

} // namespace

Orientation tiffOrientationOf(const TiffFile& file)
{
    return orientationFromTiff(file.field<std::uint16_t>(TIFFTAG_ORIENTATION).value_or(ORIENTATION_TOPLEFT));
}

Image readTiffPage(TiffFile& file, int plane, const TiffInterpretation& interpretation, const Allocator& allocate)
{
    return applyOrientation(readAsStored(file, plane, interpretation, allocate), tiffOrientationOf(file), allocate);
}

Frame readTiffFrame(TiffFile& file, int plane, const TiffInterpretation& interpretation,
                    std::optional<PixelSize> pixelSize, const Allocator& allocate)
{
    const Orientation orientation = tiffOrientationOf(file);
    if (pixelSize && orientation.transposed)
        std::swap(pixelSize->x, pixelSize->y);
    return {.image = readTiffPage(file, plane, interpretation, allocate),
            .pixelSize = pixelSize,
            .tiffOrientation = orientation};
}

} // namespace ocellus::io
