#include "engine/io/tiff/ome_description.h"

#include "engine/data/units.h"

#include <QXmlStreamReader>

#include <algorithm>
#include <cmath>

namespace ocellus::io {
namespace {

/// A TiffData element, which maps consecutive planes (in dimension order) to consecutive pages.
struct OmePlaneRun {
    QXmlStreamAttributes attributes;
    bool isInOtherFile = false;
};

struct OmePixels {
    QString imageName;
    QXmlStreamAttributes attributes;
    int samplesPerPixel = 1;
    std::vector<OmePlaneRun> runs;
};

int numberOf(const QXmlStreamAttributes& attributes, const char* name, int defaultValue)
{
    bool isNumber = false;
    const int number = attributes.value(name).toInt(&isNumber);
    return isNumber && number >= 0 ? number : defaultValue;
}

std::optional<double> lengthOf(const QXmlStreamAttributes& pixels, const QString& name)
{
    const QString unit = pixels.value(name + "Unit").toString();
    if (unit == "Mm" || unit == "Pm") // Mega and peta, not milli and pico: implausible for a pixel
        return std::nullopt;
    const double length =
        pixels.value(name).toDouble() * (unit.isEmpty() ? 1 : micrometresIn(unit.toStdString()).value_or(0));
    return length > 0 && std::isfinite(length) ? std::optional(length) : std::nullopt;
}

std::optional<PixelSize> omePixelSize(const QXmlStreamAttributes& pixels)
{
    const std::optional<double> x = lengthOf(pixels, "PhysicalSizeX");
    const std::optional<double> y = pixels.hasAttribute("PhysicalSizeY") ? lengthOf(pixels, "PhysicalSizeY") : x;
    return x && y ? std::optional(PixelSize{*x, *y, lengthOf(pixels, "PhysicalSizeZ")}) : std::nullopt;
}

OmePlaneRun readPlaneRun(QXmlStreamReader& xml, const QString& fileUuid, const QString& fileName)
{
    OmePlaneRun run{xml.attributes()};
    while (xml.readNextStartElement()) {
        const bool namesFile = xml.name() == u"UUID";
        const bool hasOwnName = xml.attributes().value("FileName") == fileName;
        const QString uuid = xml.readElementText(QXmlStreamReader::SkipChildElements).trimmed();
        run.isInOtherFile |= namesFile && (fileUuid.isEmpty() ? !hasOwnName : uuid != fileUuid);
    }
    return run;
}

/// `xml` must be at the root element.
std::vector<OmePixels> readOmeImages(QXmlStreamReader& xml, const QString& fileName)
{
    const QString fileUuid = xml.attributes().value("UUID").toString();
    std::vector<OmePixels> images;
    QString imageName;
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement)
            continue;
        if (xml.name() == u"Image")
            imageName = xml.attributes().value("Name").toString();
        else if (xml.name() == u"Pixels")
            images.push_back({imageName, xml.attributes()});
        else if (!images.empty() && xml.name() == u"Channel")
            images.back().samplesPerPixel = std::max(numberOf(xml.attributes(), "SamplesPerPixel", 1), 1);
        else if (!images.empty() && xml.name() == u"TiffData")
            images.back().runs.push_back(readPlaneRun(xml, fileUuid, fileName));
    }
    return images;
}

/// If the file was renamed, no run may match it. All runs are then kept.
void dropRunsOfOtherFiles(std::vector<OmePixels>& images)
{
    const bool knowsOwnRuns = std::ranges::any_of(
        images, [](const OmePixels& image) { return !std::ranges::all_of(image.runs, &OmePlaneRun::isInOtherFile); });
    if (!knowsOwnRuns)
        return;
    std::erase_if(images,
                  [](const OmePixels& image) { return std::ranges::all_of(image.runs, &OmePlaneRun::isInOtherFile); });
    for (OmePixels& image : images)
        std::erase_if(image.runs, [](const OmePlaneRun& run) { return run.isInOtherFile; });
}

/// The pages that a run covers, in an image of `planes` planes.
FrameRange pagesOfRun(const OmePlaneRun& run, double planes, int pages)
{
    const int first = std::min(numberOf(run.attributes, "IFD", 0), pages);
    const int count = numberOf(run.attributes, "PlaneCount", run.attributes.hasAttribute("IFD") ? 1 : pages);
    return {first, first + static_cast<int>(std::min({1.0 * count, 1.0 * (pages - first), planes}))};
}

/// Returns whether any page of the range was still free.
bool assignFreePages(std::span<int> imageIndexOfPage, FrameRange range, int imageIndex)
{
    const std::span<int> part = imageIndexOfPage.subspan(range.begin, range.size());
    const bool hasFreePages = std::ranges::count(part, -1) > 0;
    std::ranges::replace(part, -1, imageIndex);
    return hasFreePages;
}

std::optional<Hyperstack> mapPlanesToPages(Hyperstack stack, const std::vector<OmePlaneRun>& runs, int pages)
{
    std::vector<int> pageOfPlane(stack.pages.size(), -1);
    for (const OmePlaneRun& run : runs) {
        const int channel = numberOf(run.attributes, "FirstC", 0);
        const int slice = numberOf(run.attributes, "FirstZ", 0);
        const int time = numberOf(run.attributes, "FirstT", 0);
        if (channel >= stack.channels || slice >= stack.slices || time >= stack.times)
            return std::nullopt;
        const int plane = stack.pages[stack.indexOf(channel, slice, time)];
        const FrameRange range = pagesOfRun(run, static_cast<int>(pageOfPlane.size()) - plane, pages);
        for (int i = 0; i < range.size(); ++i)
            pageOfPlane[plane + i] = range.begin + i;
    }
    if (std::ranges::count(pageOfPlane, -1) > 0)
        return std::nullopt;
    for (int& page : stack.pages)
        page = pageOfPlane[page];
    return stack;
}

} // namespace

std::optional<OmeDescription> OmeDescription::parse(std::string_view text, int pages, const std::string& fileName)
{
    QXmlStreamReader xml(QByteArray(text.data(), static_cast<qsizetype>(text.size())));
    if (!xml.readNextStartElement() || xml.name() != u"OME")
        return std::nullopt;
    std::vector<OmePixels> images = readOmeImages(xml, QString::fromStdString(fileName));
    dropRunsOfOtherFiles(images);

    OmeDescription description{.imageIndexOfPage = std::vector(pages, -1)};
    for (OmePixels& pixels : images) {
        if (pixels.runs.empty())
            pixels.runs.emplace_back();
        // The samples of an RGB page count as channels.
        const int channels = numberOf(pixels.attributes, "SizeC", 1) / pixels.samplesPerPixel;
        const int slices = numberOf(pixels.attributes, "SizeZ", 1);
        const int times = numberOf(pixels.attributes, "SizeT", 1);
        const double planes = 1.0 * channels * slices * times;
        const auto index = static_cast<int>(description.images.size());
        bool hasPages = false;
        for (const OmePlaneRun& run : pixels.runs)
            hasPages |= assignFreePages(description.imageIndexOfPage, pagesOfRun(run, planes, pages), index);
        // A lone image's pixel size holds for all pages, even if its counts are wrong.
        if (images.size() == 1)
            hasPages |= assignFreePages(description.imageIndexOfPage, {0, pages}, index);
        if (!hasPages)
            continue;
        OmeImage& image =
            description.images.emplace_back(OmeImage{pixels.imageName.toStdString(), omePixelSize(pixels.attributes)});
        const std::string order = pixels.attributes.value("DimensionOrder").toString().mid(2).toLower().toStdString();
        if (planes >= 1 && planes <= pages && std::ranges::is_permutation(order, std::string_view("czt")))
            image.hyperstack =
                mapPlanesToPages(Hyperstack::inOrder(channels, slices, times, order), pixels.runs, pages);
    }
    return description;
}

} // namespace ocellus::io
