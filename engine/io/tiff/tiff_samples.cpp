#include "engine/io/tiff/tiff_samples.h"

#include <algorithm>
#include <vector>

namespace ocellus::io {
namespace {

/// A strip or a tile, clipped to the image.
struct TiffBlock {
    int left = 0, top = 0, width = 0, height = 0;
    int channel = 0; ///< In a planar file
};

/// Reads a plane strip by strip or tile by tile.
class TiffBlockReader {
public:
    TiffBlockReader(const TiffFile& file, const TiffLayout& layout, int plane)
        : file_(file), layout_(layout), plane_(plane), tiled_(TIFFIsTiled(file.handle())),
          planeOffset_(plane > 0 && !tiled_ ? plane * layout.planeStride(file) : 0)
    {
        const auto size = [&](std::uint32_t tag, int max) {
            return static_cast<int>(std::clamp<std::uint32_t>(file.field<std::uint32_t>(tag).value_or(max), 1, max));
        };
        width_ = tiled_ ? size(TIFFTAG_TILEWIDTH, maxSide) : layout.shape.width;
        height_ = tiled_ ? size(TIFFTAG_TILELENGTH, maxSide) : size(TIFFTAG_ROWSPERSTRIP, layout.shape.height);
        tileDepth_ = tiled_ && file.field<std::uint32_t>(TIFFTAG_TILEDEPTH) ? size(TIFFTAG_TILEDEPTH, maxSide) : 1;
        checkedShape(width_, height_ * tileDepth_, 1);
        const std::size_t samples = static_cast<std::size_t>(width_) * (layout.planar ? 1 : layout.storedChannels);
        rowBytes_ = (samples * layout.format.bits + 7) / 8;
    }

    /// Whether the concatenated strips are exactly the bytes of an Image with all its channels.
    bool isPlain() const { return !tiled_ && !layout_.planar && layout_.format.isNative(); }

    std::size_t rowBytes() const { return rowBytes_; }

    template <typename Visit>
    void forEachBlock(int channel, Visit visit) const
    {
        const Shape shape = layout_.shape;
        for (int top = 0; top < shape.height; top += height_) {
            for (int left = 0; left < shape.width; left += width_)
                visit(TiffBlock{left, top, std::min(width_, shape.width - left), std::min(height_, shape.height - top),
                                channel});
        }
    }

    /// Fills the block's rows, each of rowBytes().
    void read(const TiffBlock& block, std::byte* into) const
    {
        TIFF* handle = file_.handle();
        const std::span rows(into, rowBytes_ * block.height);
        const std::uint32_t number = tiled_ ? TIFFComputeTile(handle, block.left, block.top, plane_, block.channel)
                                            : TIFFComputeStrip(handle, block.top, block.channel);
        if (TIFFGetStrileByteCount(handle, number) == 0 && TIFFGetStrileOffset(handle, number) == 0)
            std::ranges::fill(rows, std::byte{0}); // A sparse file leaves out its empty blocks.
        else if (planeOffset_ > 0)
            decodeAt(TIFFGetStrileOffset(handle, number) + planeOffset_, rows.size(), number, rows);
        else if (tileDepth_ > 1)
            readWithinDeepTile(number, rows);
        else
            decode(number, rows);
    }

private:
    void decode(std::uint32_t number, std::span<std::byte> into) const
    {
        const auto read = tiled_ ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        file_.require(read(file_.handle(), number, into.data(), std::ssize(into)) == std::ssize(into));
    }

    /// libtiff can only read a directory's first plane, but it can decode the others from our buffer.
    void decodeAt(std::uint64_t offset, std::uint64_t bytes, std::uint32_t number, std::span<std::byte> into) const
    {
        std::vector<std::byte> stored(std::min(bytes, file_.size()));
        if (!file_.readAt(offset, stored))
            throw Error(ErrorKind::File, "the file is cut short");
        file_.require(TIFFReadFromUserBuffer(file_.handle(), number, stored.data(), std::ssize(stored), into.data(),
                                             std::ssize(into)) == 1);
    }

    void readWithinDeepTile(std::uint32_t number, std::span<std::byte> into) const
    {
        TIFF* handle = file_.handle();
        const std::size_t planeBytes = height_ * rowBytes_;
        std::vector<std::byte> tile(tileDepth_ * planeBytes);
        decodeAt(TIFFGetStrileOffset(handle, number), TIFFGetStrileByteCount(handle, number), number, tile);
        std::ranges::copy(std::span(tile).subspan(plane_ % tileDepth_ * planeBytes, into.size()), into.begin());
    }

    const TiffFile& file_;
    const TiffLayout& layout_;
    int plane_;
    bool tiled_;
    std::uint64_t planeOffset_;
    std::size_t tileDepth_ = 1;
    int width_ = 0, height_ = 0;
    std::size_t rowBytes_ = 0;
};

template <typename Sample>
void unpackTiffBlocks(const TiffBlockReader& reader, const TiffLayout& layout, int firstChannel, Image& image)
{
    const int channels = image.shape().channels;
    const int storedPerPixel = layout.planar ? 1 : layout.storedChannels;
    const int skipped = layout.planar ? 0 : firstChannel;
    const int takenPerPixel = layout.planar ? 1 : channels;
    std::vector<std::byte> bytes;
    const auto unpack = [&](const TiffBlock& block, int targetChannel) {
        bytes.resize(reader.rowBytes() * block.height);
        reader.read(block, bytes.data());
        for (int y = 0; y < block.height; ++y) {
            const std::byte* row = bytes.data() + y * reader.rowBytes();
            const std::size_t pixel = static_cast<std::size_t>(block.top + y) * layout.shape.width + block.left;
            Sample* target = &image.samples<Sample>()[pixel * channels + targetChannel];
            for (std::size_t x = 0; x < static_cast<std::size_t>(block.width); ++x) {
                for (int channel = 0; channel < takenPerPixel; ++channel)
                    target[x * channels + channel] =
                        static_cast<Sample>(layout.format.valueAt(row, x * storedPerPixel + skipped + channel));
            }
        }
    };
    for (int channel = 0; channel < channels; channel += takenPerPixel)
        reader.forEachBlock(firstChannel - skipped + channel, [&](const TiffBlock& block) { unpack(block, channel); });
}

} // namespace

Image readTiffSamples(const TiffFile& file, const TiffLayout& layout, int plane, int firstChannel, int channels,
                      const Allocator& allocate)
{
    const TiffBlockReader reader(file, layout, plane);
    Image image({layout.shape.width, layout.shape.height, channels}, layout.format.sampleType(), allocate);
    if (reader.isPlain() && channels == layout.storedChannels)
        reader.forEachBlock(
            0, [&](const TiffBlock& block) { reader.read(block, &image.bytes()[block.top * reader.rowBytes()]); });
    else
        withSampleType(image.type(),
                       [&]<typename Sample>(Sample) { unpackTiffBlocks<Sample>(reader, layout, firstChannel, image); });
    return image;
}

} // namespace ocellus::io
