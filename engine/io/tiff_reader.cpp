#include "engine/io/tiff_reader.h"

#include "engine/core/files.h"
#include "engine/core/text.h"
#include "engine/io/imagej_description.h"
#include "engine/io/ome_description.h"
#include "engine/io/tiff_page.h"

#include <algorithm>
#include <vector>

namespace ocellus {
namespace {

// Never mapped: a mapped file that shrinks while it is read ends the program. "h" leaves the directories unread.
constexpr const char* readMode = "rm";
constexpr const char* readHeaderMode = "rmh";

std::optional<PixelSize> pixelSizeOf(const TiffFile& file, const std::optional<ImageJDescription>& imageJ)
{
    // Dots an inch are nearly always a default meant for printers, and no measurement.
    constexpr double micrometresPerCentimetre = 1e4;
    double unit = imageJ ? imageJ->micrometresPerUnit.value_or(0) : 0;
    if (unit == 0 && file.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER)
        unit = micrometresPerCentimetre;
    const float across = file.field<float>(TIFFTAG_XRESOLUTION).value_or(0);
    const float down = file.field<float>(TIFFTAG_YRESOLUTION).value_or(across);
    if (unit <= 0 || across <= 0 || down <= 0)
        return std::nullopt;

    // libtiff gives floats, so the digits past the sixth are only noise.
    const auto sizeAt = [&](float resolution) {
        return parseNumber(fmt::format("{:.6g}", unit / resolution)).value_or(1);
    };
    PixelSize size{sizeAt(across), sizeAt(down)};
    if (imageJ && imageJ->spacing)
        size.z = std::abs(*imageJ->spacing) * imageJ->micrometresPerDepthUnit.value_or(unit);
    return size;
}

class TiffPages : public FrameSource {
public:
    TiffPages(std::string path, std::vector<std::uint64_t> directories, std::optional<PixelSize> pixelSize)
        : path_(std::move(path)), directories_(std::move(directories)), pixelSize_(pixelSize)
    {
    }

    int frameCount() const override { return static_cast<int>(directories_.size()); }

    Frame read(int index, const Allocator& allocate) override
    {
        TiffFile file(path_, readHeaderMode);
        file.require(TIFFSetSubDirectory(file.handle(), directories_[index]) == 1);
        return {.image = readTiffPage(file, allocate), .pixelSize = pixelSize_};
    }

private:
    std::string path_;
    std::vector<std::uint64_t> directories_;
    std::optional<PixelSize> pixelSize_;
};

/// Past 4 GB, ImageJ writes one directory and then all the slices end to end.
class ImageJSlices : public FrameSource {
public:
    ImageJSlices(std::string path, int count, std::optional<PixelSize> pixelSize)
        : path_(std::move(path)), count_(count), pixelSize_(pixelSize)
    {
        const TiffFile file(path_, readMode);
        const TiffLayout layout(file);
        shape_ = {layout.shape.width, layout.shape.height, layout.storedChannels};
        format_ = layout.format;
        format_.order = TIFFIsBigEndian(file.handle()) ? std::endian::big : std::endian::little;
        start_ = TIFFGetStrileOffset(file.handle(), 0);
        const bool isPlain = layout.compression == COMPRESSION_NONE && !layout.planar && format_.bits % 8 == 0 &&
                             (shape_.channels == 1 || shape_.channels == 3);
        if (!isPlain || start_ + sliceBytes() * count > InputFile(path_).size())
            throw Error(Fault::File, "it should hold {} images, but the file is cut short", count);
    }

    int frameCount() const override { return count_; }

    Frame read(int index, const Allocator& allocate) override
    {
        Image image(shape_, format_.sampleType(), allocate);
        std::vector<std::byte> stored(format_.isNative() ? 0 : sliceBytes());
        InputFile(path_).read(start_ + index * sliceBytes(), stored.empty() ? image.bytes() : stored);
        withSampleType(image.type(), [&]<typename Sample>(Sample) {
            for (std::size_t i = 0; !stored.empty() && i < shape_.samples(); ++i)
                image.samples<Sample>()[i] = static_cast<Sample>(format_.valueAt(stored.data(), i));
        });
        return {.image = image, .pixelSize = pixelSize_};
    }

private:
    std::uint64_t sliceBytes() const { return shape_.samples() * format_.bits / 8; }

    std::string path_;
    int count_;
    std::optional<PixelSize> pixelSize_;
    Shape shape_;
    RawFormat format_;
    std::uint64_t start_ = 0;
};

std::vector<std::uint64_t> findPages(const TiffFile& file)
{
    const std::uint64_t first = TIFFCurrentDirOffset(file.handle());
    std::vector<std::uint64_t> directories;
    while (true) {
        const std::uint32_t kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE).value_or(0);
        if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
            directories.push_back(TIFFCurrentDirOffset(file.handle()));
        if (TIFFLastDirectory(file.handle()))
            return directories.empty() ? std::vector{first} : directories;
        file.require(TIFFReadDirectory(file.handle()) == 1);
    }
}

} // namespace

OpenedFile openTiff(const std::string& path)
{
    const TiffFile file(path, readMode);
    const std::string description = file.field<const char*>(TIFFTAG_IMAGEDESCRIPTION).value_or("");
    const auto imageJ = ImageJDescription::parse(description);
    std::optional<PixelSize> pixelSize = pixelSizeOf(file, imageJ);
    std::vector<std::uint64_t> directories = findPages(file);
    if (imageJ && imageJ->images > 1 && directories.size() == 1)
        return {std::make_unique<ImageJSlices>(path, imageJ->images, pixelSize), imageJ->hyperstack(imageJ->images),
                pixelSize.has_value()};

    const auto pages = static_cast<int>(directories.size());
    std::optional<Hyperstack> hyperstack = imageJ ? imageJ->hyperstack(pages) : std::nullopt;
    if (const auto ome = OmeDescription::parse(description, pages)) {
        hyperstack = ome->hyperstack;
        pixelSize = ome->pixelSize ? ome->pixelSize : pixelSize;
    }
    return {std::make_unique<TiffPages>(path, std::move(directories), pixelSize), hyperstack, pixelSize.has_value()};
}

} // namespace ocellus
