#include "engine/io/tiff_page.h"

#include "engine/io/orientation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace ocellus {
namespace {

RawFormat formatOf(const TiffFile& file)
{
    RawFormat format{.bits = file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE).value_or(1)};
    const int kind = file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT).value_or(SAMPLEFORMAT_UINT);
    if (kind == SAMPLEFORMAT_INT)
        format.kind = RawFormat::Kind::Signed;
    if (kind == SAMPLEFORMAT_IEEEFP)
        format.kind = RawFormat::Kind::Float;
    if (kind > SAMPLEFORMAT_VOID || !format.isSupported())
        throw Error(Fault::File, "its {}-bit samples are not integers or floats of a size that can be read",
                    format.bits);
    return format;
}

/// Whether the stored numbers are the picture's values, or indices of them. libtiff converts the other colour spaces.
bool storesValues(const TiffLayout& layout)
{
    const bool unpackedByJpeg =
        layout.photometric == PHOTOMETRIC_YCBCR && layout.compression == COMPRESSION_JPEG && !layout.planar;
    return layout.photometric <= PHOTOMETRIC_MASK || layout.photometric == PHOTOMETRIC_CFA || unpackedByJpeg;
}

Image readThroughRgba(TiffFile& file, Shape shape, const Allocator& allocate)
{
    std::vector<std::uint32_t> words(shape.pixels());
    // Asking for the file's own orientation leaves the pixels in place.
    const int orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION).value_or(ORIENTATION_TOPLEFT);
    file.require(TIFFReadRGBAImageOriented(file.handle(), shape.width, shape.height, words.data(), orientation, 1) ==
                 1);
    Image image(shape, SampleType::UInt8, allocate);
    auto next = image.samples<std::uint8_t>().begin();
    for (const std::uint32_t word : words) {
        for (int channel = 0; channel < shape.channels; ++channel)
            *next++ = static_cast<std::uint8_t>(word >> (8 * channel));
    }
    return image;
}

/// A strip or a tile, cut to the picture.
struct Block {
    int left = 0, top = 0, width = 0, height = 0;
    int plane = 0;
};

/// Reads the page strip by strip or tile by tile.
class BlockReader {
public:
    BlockReader(TiffFile& file, const TiffLayout& layout)
        : file_(file), layout_(layout), tiled_(TIFFIsTiled(file.handle()))
    {
        const auto size = [&](std::uint32_t tag, int most) {
            return static_cast<int>(std::clamp<std::uint32_t>(file.field<std::uint32_t>(tag).value_or(most), 1, most));
        };
        width_ = tiled_ ? size(TIFFTAG_TILEWIDTH, maxSide) : layout.shape.width;
        height_ = tiled_ ? size(TIFFTAG_TILELENGTH, maxSide) : size(TIFFTAG_ROWSPERSTRIP, layout.shape.height);
        checkedShape(width_, height_, 1);
        const std::size_t samples = static_cast<std::size_t>(width_) * (layout.planar ? 1 : layout.storedChannels);
        rowBytes_ = (samples * layout.format.bits + 7) / 8;
    }

    /// Whether its strips, end to end, are an Image's bytes.
    bool isPlain() const
    {
        return !tiled_ && !layout_.planar && layout_.format.isNative() &&
               layout_.storedChannels == layout_.shape.channels;
    }

    std::size_t rowBytes() const { return rowBytes_; }

    template <typename Visit>
    void forEachBlock(int planes, Visit visit) const
    {
        const Shape shape = layout_.shape;
        for (int plane = 0; plane < planes; ++plane) {
            for (int top = 0; top < shape.height; top += height_) {
                for (int left = 0; left < shape.width; left += width_)
                    visit(Block{left, top, std::min(width_, shape.width - left), std::min(height_, shape.height - top),
                                plane});
            }
        }
    }

    /// Fills the block's rows, each of rowBytes().
    void read(const Block& block, std::byte* into) const
    {
        TIFF* handle = file_.handle();
        const auto bytes = static_cast<tmsize_t>(rowBytes_ * block.height);
        const std::uint32_t number = tiled_ ? TIFFComputeTile(handle, block.left, block.top, 0, block.plane)
                                            : TIFFComputeStrip(handle, block.top, block.plane);
        if (TIFFGetStrileByteCount(handle, number) == 0 && TIFFGetStrileOffset(handle, number) == 0)
            std::fill_n(into, bytes, std::byte{0}); // A sparse file leaves out its empty blocks.
        else
            file_.require((tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(handle, number, into, bytes) == bytes);
    }

private:
    TiffFile& file_;
    const TiffLayout& layout_;
    bool tiled_;
    int width_ = 0, height_ = 0;
    std::size_t rowBytes_ = 0;
};

template <typename Sample>
void unpack(const BlockReader& reader, const TiffLayout& layout, int channels, std::span<Sample> samples)
{
    const int step = layout.planar ? 1 : layout.storedChannels;
    std::vector<std::byte> bytes;
    reader.forEachBlock(layout.planar ? channels : 1, [&](const Block& block) {
        bytes.resize(reader.rowBytes() * block.height);
        reader.read(block, bytes.data());
        for (int y = 0; y < block.height; ++y) {
            const std::byte* row = bytes.data() + y * reader.rowBytes();
            Sample* target =
                &samples[(static_cast<std::size_t>(block.top + y) * layout.shape.width + block.left) * channels +
                         block.plane];
            for (std::size_t x = 0; x < static_cast<std::size_t>(block.width); ++x) {
                for (int channel = 0; channel < (layout.planar ? 1 : channels); ++channel)
                    target[x * channels + channel] =
                        static_cast<Sample>(layout.format.valueAt(row, x * step + channel));
            }
        }
    });
}

Image readSamples(TiffFile& file, const TiffLayout& layout, int channels, const Allocator& allocate)
{
    const BlockReader reader(file, layout);
    Image image({layout.shape.width, layout.shape.height, channels}, layout.format.sampleType(), allocate);
    if (reader.isPlain() && channels == layout.shape.channels)
        reader.forEachBlock(
            1, [&](const Block& block) { reader.read(block, &image.bytes()[block.top * reader.rowBytes()]); });
    else
        withSampleType(image.type(),
                       [&]<typename Sample>(Sample) { unpack(reader, layout, channels, image.samples<Sample>()); });
    return image;
}

Image readThroughPalette(TiffFile& file, const TiffLayout& layout, const Allocator& allocate)
{
    std::array<std::uint16_t*, 3> maps{};
    file.require(layout.format.sampleType() != SampleType::Float32 &&
                 TIFFGetField(file.handle(), TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) == 1);
    // Old programs wrote 8-bit colours where the standard has 16-bit ones.
    const bool wide = std::ranges::any_of(maps, [&](const std::uint16_t* map) {
        return *std::max_element(map, map + (std::size_t{1} << layout.format.bits)) > 255;
    });
    const Image indices = readSamples(file, layout, 1, allocateOnHeap).as(SampleType::UInt16);
    Image image(layout.shape, SampleType::UInt8, allocate);
    auto next = image.samples<std::uint8_t>().begin();
    for (const std::uint16_t index : indices.samples<std::uint16_t>()) {
        for (const std::uint16_t* map : maps)
            *next++ = static_cast<std::uint8_t>(wide ? map[index] >> 8 : map[index]);
    }
    return image;
}

void turnIntoBrightness(Image& image, const RawFormat& format)
{
    double white = format.kind == RawFormat::Kind::Float ? 1 : -1;
    if (format.kind == RawFormat::Kind::Unsigned)
        white += std::ldexp(1.0, format.bits);
    withSampleType(image.type(), [&]<typename Sample>(Sample) {
        for (Sample& sample : image.samples<Sample>())
            sample = static_cast<Sample>(white - sample);
    });
}

Image readAsStored(TiffFile& file, const Allocator& allocate)
{
    const TiffLayout layout(file);
    if (!storesValues(layout))
        return readThroughRgba(file, layout.shape, allocate);
    if (layout.photometric == PHOTOMETRIC_PALETTE)
        return readThroughPalette(file, layout, allocate);
    if (layout.photometric == PHOTOMETRIC_YCBCR)
        file.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    Image image = readSamples(file, layout, layout.shape.channels, allocate);
    if (layout.photometric == PHOTOMETRIC_MINISWHITE)
        turnIntoBrightness(image, layout.format);
    return image;
}

} // namespace

TiffLayout::TiffLayout(const TiffFile& file)
    : format(formatOf(file)), storedChannels(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL).value_or(1)),
      photometric(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC).value_or(PHOTOMETRIC_MINISBLACK)),
      compression(file.field<std::uint16_t>(TIFFTAG_COMPRESSION).value_or(COMPRESSION_NONE)),
      planar(storedChannels > 1 && file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE)
{
    constexpr int mostChannels = 4;
    if (storedChannels > mostChannels + 1 || (storedChannels > mostChannels && photometric <= PHOTOMETRIC_MINISBLACK))
        throw Error(Fault::File, "it has {} channels a pixel, and only grey and colour can be read", storedChannels);
    if (!TIFFIsCODECConfigured(compression))
        throw Error(Fault::File, "it uses TIFF compression {}, which libtiff cannot unpack", compression);
    const bool isColour = storedChannels >= 3 || photometric == PHOTOMETRIC_PALETTE;
    shape = checkedShape(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH).value_or(0),
                         file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH).value_or(0), isColour ? 3 : 1);
}

Image readTiffPage(TiffFile& file, const Allocator& allocate)
{
    const auto orientation = orientationFromTiff(file.field<std::uint16_t>(TIFFTAG_ORIENTATION).value_or(1));
    return upright(readAsStored(file, allocate), orientation, allocate);
}

} // namespace ocellus
