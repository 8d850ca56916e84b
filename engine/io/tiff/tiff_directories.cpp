#include "engine/io/tiff/tiff_directories.h"

#include "engine/base/regex.h"
#include "engine/data/opencv_view.h"
#include "engine/io/byte_reader.h"
#include "engine/io/tiff/tiff_instruments.h"
#include "engine/io/tiff/tiff_page.h"
#include "engine/io/tiff/tiff_pixel_size.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace ocellus::io {
namespace {

bool namesExtraImage(std::string_view text)
{
    constexpr std::size_t searched = 300;
    static const Regex pattern(
        R"((?i)(?:^|\n|"name": "|<ImageType>)(?:label|macro|thumbnail|overview|probability)(?:[^a-z]|$))");
    return pattern.find(text.substr(0, searched)).has_value();
}

TiffDirectory describeTiffDirectory(const TiffFile& file, int index)
{
    constexpr std::uint32_t ndpiMagnification = 65421; // Negative for the macro image and the map
    const std::string_view magnification = file.privateField(ndpiMagnification);
    const bool isNdpi = magnification.size() == sizeof(float);
    const std::string_view description = file.text(TIFFTAG_IMAGEDESCRIPTION);
    const std::string_view software = file.text(TIFFTAG_SOFTWARE);
    const std::uint32_t kind = file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE).value_or(0);
    const std::optional<PixelSize> pixelSize = instrumentPixelSize(file);
    return {.offset = TIFFCurrentDirOffset(file.handle()),
            .index = index,
            .width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH).value_or(0),
            .height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH).value_or(0),
            .pixelSize = pixelSize ? pixelSize : resolutionPixelSize(file),
            .isTiled = TIFFIsTiled(file.handle()) != 0,
            .isReduced = (kind & FILETYPE_REDUCEDIMAGE) != 0,
            .isMask = (kind & FILETYPE_MASK) != 0 || file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MASK,
            .isNamedAsExtra = namesExtraImage(description) || namesExtraImage(file.text(TIFFTAG_PAGENAME)) ||
                              (isNdpi && std::bit_cast<float>(littleEndian(magnification, 0, 4)) < 0),
            .isSlideScan = isNdpi || description.starts_with("Aperio") || description.starts_with("level=") ||
                           software.starts_with("PerkinElmer-QPI") || software.starts_with("Philips DP"),
            .mayHoldPlanes = file.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1U ||
                             description.find("\"truncated\"") != std::string_view::npos};
}

/// Camera raw files put a thumbnail in the chain, and the image in a subdirectory of that.
std::vector<TiffDirectory> fullSizeSubdirectories(const TiffFile& file, const TiffDirectory& parent)
{
    file.seek(parent.offset);
    std::uint16_t count = 0;
    const std::uint64_t* list = nullptr;
    if (TIFFGetField(file.handle(), TIFFTAG_SUBIFD, &count, &list) != 1)
        return {};
    std::vector<TiffDirectory> found;
    const std::set<std::uint64_t> offsets(list, list + count); // libtiff frees its list at the next seek
    for (const std::uint64_t offset : offsets) {
        file.seek(offset);
        if (const TiffDirectory child = describeTiffDirectory(file, parent.index); !child.isReduced && !child.isMask)
            found.push_back(child);
    }
    return found;
}

/// The Pearson correlation of the grey values. NaN if either image is flat.
double greyCorrelation(const cv::Mat& first, const cv::Mat& second)
{
    const auto centred = [](const cv::Mat& image) {
        cv::Mat grey;
        image.reshape(1, static_cast<int>(image.total())).convertTo(grey, CV_32F);
        cv::reduce(grey.clone(), grey, 1, cv::REDUCE_AVG);
        return cv::Mat(grey - cv::mean(grey));
    };
    const cv::Mat a = centred(first);
    const cv::Mat b = centred(second);
    return a.dot(b) / (cv::norm(a) * cv::norm(b));
}

/// Whether it has at most half the width, and the same aspect ratio but for rounding.
bool hasScaledDownSize(const TiffDirectory& small, const TiffDirectory& full)
{
    const double aspect = 1.0 * full.height / full.width;
    return small.pixels() < full.pixels() && small.width <= full.width / 2 + 1 &&
           std::abs(small.width * aspect - small.height) <= 1 + aspect;
}

/// Finds reduced-resolution copies that the file does not mark as such.
class ReducedCopyFinder {
public:
    /// With `trustsTiles`, smaller pages with a tiled image's aspect ratio are assumed to be its pyramid.
    ReducedCopyFinder(TiffFile& file, bool trustsTiles) : file_(file), trustsTiles_(trustsTiles) {}

    bool isCopy(const TiffDirectory& small, const TiffDirectory& full)
    {
        constexpr std::uint64_t maxComparedPixels = 1 << 26;
        if (!hasScaledDownSize(small, full))
            return false;
        if (full.isTiled && (trustsTiles_ || full.pixels() > maxComparedPixels))
            return true;
        const auto [cached, isNew] = cache_.try_emplace({small.width, small.height, full.width, full.height});
        if (isNew && full.pixels() <= maxComparedPixels)
            cached->second = showsSameImage(small, full);
        return cached->second;
    }

private:
    Image read(const TiffDirectory& directory)
    {
        file_.seek(directory.offset);
        return readTiffPage(file_, 0, {}, allocateOnHeap);
    }

    bool showsSameImage(const TiffDirectory& small, const TiffDirectory& full)
    {
        constexpr double minCorrelation = 0.97;
        constexpr std::uint64_t minPixels = 64; // Fewer may agree by chance
        if (small.pixels() < minPixels)
            return false;
        try {
            const Image smallImage = read(small);
            const Image fullImage = read(full);
            return std::ranges::any_of(std::array{cv::INTER_AREA, cv::INTER_NEAREST}, [&](int method) {
                cv::Mat reduced;
                cv::resize(asMat(fullImage), reduced, asMat(smallImage).size(), 0, 0, method);
                return greyCorrelation(reduced, asMat(smallImage)) > minCorrelation;
            });
        } catch (const Error&) {
            return false; // Keep it as a frame; reading it will report the cause.
        }
    }

    TiffFile& file_;
    bool trustsTiles_;
    /// Keyed by sizes, since a stack may have a thumbnail for each page.
    std::map<std::array<std::uint32_t, 4>, bool> cache_;
};

/// Removes those that match, unless all do. Returns how many.
template <typename Predicate>
std::size_t eraseUnlessAll(std::vector<TiffDirectory>& directories, Predicate matches)
{
    return std::ranges::all_of(directories, matches) ? 0 : std::erase_if(directories, matches);
}

/// The largest that is not named as an extra, if there is one.
TiffDirectory mainImageOf(const std::vector<TiffDirectory>& directories)
{
    return std::ranges::max(directories, {}, [](const TiffDirectory& directory) {
        return std::pair(!directory.isNamedAsExtra, directory.pixels());
    });
}

std::vector<TiffDirectory> withoutReducedCopies(ReducedCopyFinder finder, const std::vector<TiffDirectory>& directories,
                                                const TiffDirectory& main)
{
    std::vector<TiffDirectory> kept;
    const TiffDirectory* lastCopy = nullptr;
    for (const TiffDirectory& directory : directories) {
        const bool isCopy = (lastCopy && hasScaledDownSize(directory, *lastCopy)) || finder.isCopy(directory, main) ||
                            (!kept.empty() && finder.isCopy(directory, kept.back()));
        lastCopy = isCopy ? &directory : nullptr;
        if (!isCopy)
            kept.push_back(directory);
    }
    return kept;
}

} // namespace

std::vector<TiffDirectory> listTiffDirectories(const TiffFile& file)
{
    std::vector<TiffDirectory> directories;
    while (true) {
        directories.push_back(describeTiffDirectory(file, static_cast<int>(directories.size())));
        if (TIFFLastDirectory(file.handle()))
            return directories;
        file.require(TIFFReadDirectory(file.handle()) == 1);
    }
}

std::vector<TiffDirectory> selectTiffImages(TiffFile& file, std::vector<TiffDirectory> directories,
                                            const std::optional<OmeDescription>& ome)
{
    for (TiffDirectory& directory : directories) {
        if (const OmeImage* image = ome ? ome->imageOfPage(directory.index) : nullptr)
            directory.isNamedAsExtra |= namesExtraImage(image->name);
    }
    const bool isSlide = std::ranges::any_of(directories, &TiffDirectory::isSlideScan);
    eraseUnlessAll(directories, std::mem_fn(&TiffDirectory::isMask));
    std::size_t copies = eraseUnlessAll(directories, std::mem_fn(&TiffDirectory::isReduced));
    if (directories.front().isReduced) {
        if (std::vector<TiffDirectory> below = fullSizeSubdirectories(file, directories.front()); !below.empty())
            return below;
    }

    const TiffDirectory main = mainImageOf(directories);
    std::erase_if(directories, [&](const TiffDirectory& directory) {
        const bool isExtra = directory.isNamedAsExtra && !main.isNamedAsExtra;
        return directory.hasSizeOf(main) ? isExtra && isSlide : isExtra || isSlide || directory.isReduced;
    });
    // OME lists every real image, so only a pixel comparison can overrule it.
    std::vector<TiffDirectory> images = withoutReducedCopies({file, !ome}, directories, main);
    copies += directories.size() - images.size();

    // A tiled pyramid is a slide scan, and its untiled pages are photographs of the glass slide.
    if (main.isTiled && copies > 0)
        std::erase_if(images, [&](const TiffDirectory& image) { return !image.isTiled && !image.hasSizeOf(main); });
    return images;
}

} // namespace ocellus::io
