#include "engine/io/tiff/tiff_reader.h"

#include "engine/base/paths.h"
#include "engine/io/tiff/imagej_channels.h"
#include "engine/io/tiff/ome_dataset_reader.h"
#include "engine/io/tiff/tiff_directories.h"
#include "engine/io/tiff/tiff_instruments.h"
#include "engine/io/tiff/tiff_layout.h"
#include "engine/io/tiff/tiff_page.h"
#include "engine/io/tiff/tiff_pixel_size.h"
#include "engine/io/tiff/tiff_planes.h"

#include <algorithm>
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
        Frame frame = readTiffFrame(file, plane, interpretation_, image.pixelSize, allocate);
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

/// One series per OME image that has frames. OME counts directories, but not every directory is a frame.
std::vector<StoredSeries> seriesOf(const OmeDescription& ome, const std::vector<int>& frameOfDirectory)
{
    std::vector<std::vector<int>> framesOfImage(ome.images.size());
    for (std::size_t directory = 0; directory < frameOfDirectory.size(); ++directory) {
        if (frameOfDirectory[directory] >= 0 && ome.imageIndexOfPage[directory] >= 0)
            framesOfImage[ome.imageIndexOfPage[directory]].push_back(frameOfDirectory[directory]);
    }
    std::vector<StoredSeries> all;
    for (std::size_t index = 0; index < ome.images.size(); ++index) {
        const OmeImage& image = ome.images[index];
        const std::vector<int>& frames = framesOfImage[index];
        Hyperstack planes = image.hyperstack.value_or(Hyperstack());
        for (int& page : planes.pages)
            page = frameOfDirectory.at(page);
        // If the file lacks some of the image's planes, its pages count as time.
        if (planes.pages.size() == frames.size() && std::ranges::count(planes.pages, -1) == 0 && !frames.empty())
            all.push_back({planes, image.name, image.channels, image.frameInterval, image.acquisition});
        else if (!frames.empty())
            all.push_back({{1, 1, static_cast<int>(frames.size()), frames}, image.name});
    }
    return all;
}

int channelsPerPageOf(const TiffFile& file)
{
    try {
        return TiffLayout(file).dataChannels();
    } catch (const Error&) {
        return 1; // Reading the page gives the error, which can then be skipped.
    }
}

int countPages(const std::vector<StoredSeries>& all)
{
    int pages = 0;
    for (const StoredSeries& series : all)
        pages += static_cast<int>(series.planes.pages.size());
    return pages;
}

std::vector<StoredSeries> imageJOrLsmSeries(TiffFile& file, const std::optional<ImageJDescription>& imageJ, int pages)
{
    const std::optional<Hyperstack> stack = imageJ ? imageJ->hyperstack(pages) : lsmHyperstack(file, pages);
    if (!stack)
        return {};
    return {{*stack, {}, readImageJChannels(file), imageJ ? imageJ->frameInterval : std::nullopt}};
}

} // namespace

OpenedFile openTiff(const std::string& path)
{
    TiffFile file(path, readMode);
    const std::string description(file.text(TIFFTAG_IMAGEDESCRIPTION));
    if (std::optional<OpenedFile> dataset = openOmeDataset(path, description))
        return std::move(*dataset);
    const std::optional<ImageJDescription> imageJ = ImageJDescription::parse(description);
    const bool imageJStatesUnit = imageJ && !imageJ->xUnit.empty();
    const std::optional<PixelSize> imageJSize = imageJStatesUnit ? imageJPixelSize(file, *imageJ) : std::nullopt;
    const bool hasTintingPalette = imageJ ? !imageJ->isIndexedColour : hasInstrumentPalette(file);

    const std::vector<TiffDirectory> directories = listTiffDirectories(file);
    const std::optional<OmeDescription> ome =
        OmeDescription::parse(description, static_cast<int>(directories.size()), fileNameOf(path));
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

    const int pages = frames->frameCount();
    OpenedFile opened{.isCalibrated = frames->isCalibrated()};
    opened.pages = std::move(frames);
    file.seek(images.front().offset);
    opened.channelsPerPage = channelsPerPageOf(file);
    file.seek(directories.front().offset);
    if (ome)
        opened.series = seriesOf(*ome, frameOfDirectory);

    // Pages that no series describes must not be lost.
    if (countPages(opened.series) != pages)
        opened.series.clear();
    if (opened.series.empty())
        opened.series = imageJOrLsmSeries(file, imageJ, pages);
    return opened;
}

} // namespace ocellus::io
