#include "engine/io/tiff/tiff_reader.h"

#include "engine/io/tiff/tiff_directories.h"
#include "engine/io/tiff/tiff_instruments.h"
#include "engine/io/tiff/tiff_page.h"
#include "engine/io/tiff/tiff_pixel_size.h"
#include "engine/io/tiff/tiff_planes.h"

#include <algorithm>
#include <filesystem>
#include <limits>

namespace ocellus::io {
namespace {

// "m" disables mmap, since a mapped file that shrinks during a read would crash the program. "h" reads only the header.
constexpr const char* readMode = "rm";
constexpr const char* readHeaderMode = "rmh";
// "c" disables strip chopping, so that a plane after the first takes one read.
constexpr const char* readLaterPlaneMode = "rmhc";

/// A directory whose planes are frames.
struct TiffImage {
    std::uint64_t offset = 0;
    int firstFrame = 0;
    std::optional<PixelSize> pixelSize;
};

class TiffFrames : public FrameSource {
public:
    TiffFrames(std::string path, const TiffInterpretation& interpretation)
        : path_(std::move(path)), interpretation_(interpretation)
    {
    }

    void add(std::uint64_t offset, int planes, const std::optional<PixelSize>& pixelSize)
    {
        if (constexpr int max = std::numeric_limits<int>::max(); planes > max - frameCount_)
            throw Error(ErrorKind::File, "it has more than {} frames", max);
        images_.push_back({offset, frameCount_, pixelSize});
        frameCount_ += planes;
    }

    bool isCalibrated() const
    {
        return std::ranges::any_of(images_, [](const TiffImage& image) { return image.pixelSize.has_value(); });
    }

    int frameCount() const override { return frameCount_; }

    Frame read(int index, const Allocator& allocate) override
    {
        const TiffImage& image = *std::prev(std::ranges::upper_bound(images_, index, {}, &TiffImage::firstFrame));
        const int plane = index - image.firstFrame;
        TiffFile file(path_, plane > 0 ? readLaterPlaneMode : readHeaderMode);
        file.seek(image.offset);
        Frame frame{.image = readTiffPage(file, plane, interpretation_, allocate),
                    .pixelSize = image.pixelSize,
                    .tiffOrientation = tiffOrientationOf(file)};
        if (frame.pixelSize && frame.tiffOrientation.transposed)
            std::swap(frame.pixelSize->x, frame.pixelSize->y);
        if (frameCount_ > 1)
            frame.plane = PlanePosition{.slice = index};
        return frame;
    }

private:
    std::string path_;
    TiffInterpretation interpretation_;
    std::vector<TiffImage> images_;
    int frameCount_ = 0;
};

/// OME counts directories, but not every directory is a frame.
std::optional<Hyperstack> renumberedByFrame(Hyperstack stack, const std::vector<int>& frameOfDirectory)
{
    for (int& page : stack.pages)
        page = frameOfDirectory.at(page);
    return std::ranges::count(stack.pages, -1) == 0 ? std::optional(std::move(stack)) : std::nullopt;
}

} // namespace

OpenedFile openTiff(const std::string& path)
{
    TiffFile file(path, readMode);
    const std::string description(file.text(TIFFTAG_IMAGEDESCRIPTION));
    const std::optional<ImageJDescription> imageJ = ImageJDescription::parse(description);
    const bool imageJStatesUnit = imageJ && !imageJ->xUnit.empty();
    const std::optional<PixelSize> imageJSize = imageJStatesUnit ? imageJPixelSize(file, *imageJ) : std::nullopt;
    const bool hasTintingPalette = imageJ ? !imageJ->isIndexedColour : hasInstrumentPalette(file);

    const std::vector<TiffDirectory> directories = listTiffDirectories(file);
    const std::optional<OmeDescription> ome = OmeDescription::parse(description, static_cast<int>(directories.size()),
                                                                    std::filesystem::path(path).filename().string());
    const std::vector<TiffDirectory> images = selectTiffImages(file, directories, ome);
    const auto pixelSizeOf = [&](const TiffDirectory& image) {
        const OmeImage* described = ome ? ome->imageOfPage(image.index) : nullptr;
        if (described && described->pixelSize)
            return described->pixelSize;
        if (imageJStatesUnit)
            return imageJSize;
        // Many programs state the size only on the first page.
        return image.pixelSize || !image.hasSizeOf(images.front()) ? image.pixelSize : images.front().pixelSize;
    };

    auto frames = std::make_unique<TiffFrames>(path, TiffInterpretation{hasTintingPalette || ome, imageJ.has_value(),
                                                                        imageJ ? imageJ->calibration : std::nullopt});
    std::vector<int> frameOfDirectory(directories.size(), -1);
    for (const TiffDirectory& image : images) {
        frameOfDirectory[image.index] = frames->frameCount();
        int planes = 1;
        if (images.size() == 1 || image.mayHoldPlanes) {
            file.seek(image.offset);
            planes = countTiffPlanes(file, images.size() == 1);
        }
        frames->add(image.offset, planes, pixelSizeOf(image));
    }

    file.seek(directories.front().offset);
    std::optional<Hyperstack> hyperstack =
        imageJ ? imageJ->hyperstack(frames->frameCount()) : lsmHyperstack(file, frames->frameCount());
    if (const OmeImage* first = ome ? ome->imageOfPage(images.front().index) : nullptr; first && first->hyperstack)
        hyperstack = renumberedByFrame(*first->hyperstack, frameOfDirectory);
    const bool isCalibrated = frames->isCalibrated();
    return {std::move(frames), std::move(hyperstack), isCalibrated};
}

} // namespace ocellus::io
