#include "engine/io/tiff/ome_description.h"

#include "engine/base/text.h"
#include "engine/data/units.h"
#include "engine/io/plane_grid.h"
#include "engine/io/stated_values.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace ocellus::io {
namespace {

/// A TiffData element, which maps consecutive planes (in dimension order) to consecutive pages.
struct OmePlaneRun {
    pugi::xml_node element;
    bool isInOtherFile = false;
};

struct OmePixels {
    std::string imageName;
    pugi::xml_node element;
    int samplesPerPixel = 1;
    std::vector<OmePlaneRun> runs;
};

int numberOf(pugi::xml_node element, const char* name, int defaultValue)
{
    const double number = parseNumber(element.attribute(name).value()).value_or(-1);
    return number >= 0 && number <= std::numeric_limits<int>::max() ? static_cast<int>(number) : defaultValue;
}

std::optional<double> lengthOf(pugi::xml_node pixels, const std::string& name)
{
    const std::string_view unit = pixels.attribute((name + "Unit").c_str()).value();
    if (unit == "Mm" || unit == "Pm") // Mega and peta, not milli and pico: implausible for a pixel
        return std::nullopt;
    const double length = parseNumber(pixels.attribute(name.c_str()).value()).value_or(0) *
                          (unit.empty() ? 1 : micrometresIn(unit).value_or(0));
    return length > 0 && std::isfinite(length) ? std::optional(length) : std::nullopt;
}

std::optional<PixelSize> omePixelSize(pugi::xml_node pixels)
{
    const std::optional<double> x = lengthOf(pixels, "PhysicalSizeX");
    const std::optional<double> y = pixels.attribute("PhysicalSizeY") ? lengthOf(pixels, "PhysicalSizeY") : x;
    return x && y ? std::optional(PixelSize{*x, *y, lengthOf(pixels, "PhysicalSizeZ")}) : std::nullopt;
}

/// Ignores namespace prefixes, which some writers use.
std::vector<pugi::xml_node> childrenNamed(pugi::xml_node parent, std::string_view name)
{
    std::vector<pugi::xml_node> found;
    std::copy_if(parent.begin(), parent.end(), std::back_inserter(found),
                 [name](pugi::xml_node child) { return split(child.name(), ':').back() == name; });
    return found;
}

std::vector<Channel> omeChannels(pugi::xml_node pixels)
{
    std::vector<Channel> channels;
    for (const pugi::xml_node element : childrenNamed(pixels, "Channel")) {
        Channel& channel = channels.emplace_back(Channel{element.attribute("Name").value()});
        // RGBA as a signed integer. The default, white, says nothing.
        if (const auto rgba = static_cast<std::uint32_t>(element.attribute("Color").as_llong(-1)); rgba != 0xFFFFFFFF)
            channel.colour = rgba >> 8U;
    }
    return channels;
}

/// From TimeIncrement, or else from the times of the first plane of the first and last time points.
std::optional<double> omeFrameInterval(pugi::xml_node pixels)
{
    const auto seconds = [](pugi::xml_node element, const std::string& name) {
        return parseNumber(element.attribute(name.c_str()).value()).value_or(NAN) *
               secondsIn(element.attribute((name + "Unit").c_str()).as_string("s")).value_or(NAN);
    };
    double interval = seconds(pixels, "TimeIncrement");
    std::map<int, double> times;
    for (const pugi::xml_node plane : childrenNamed(pixels, "Plane")) {
        if (numberOf(plane, "TheC", 0) == 0 && numberOf(plane, "TheZ", 0) == 0)
            times[numberOf(plane, "TheT", 0)] = seconds(plane, "DeltaT");
    }
    if (!(interval > 0) && times.size() > 1)
        interval = (times.rbegin()->second - times.begin()->second) / (times.rbegin()->first - times.begin()->first);
    return interval > 0 && std::isfinite(interval) ? std::optional(interval) : std::nullopt;
}

std::optional<double> positiveIn(pugi::xml_node element, const char* name, double factor = 1)
{
    return ifPositive(parseNumber(element.attribute(name).value()).value_or(0) * factor);
}

/// What all channels of the image share.
Optics objectiveOf(pugi::xml_node image)
{
    const std::vector<pugi::xml_node> all = childrenNamed(image, "ObjectiveSettings");
    const pugi::xml_node settings = all.empty() ? pugi::xml_node() : all.front();
    std::vector<pugi::xml_node> objectives;
    for (const pugi::xml_node instrument : childrenNamed(image.parent(), "Instrument"))
        std::ranges::copy(childrenNamed(instrument, "Objective"), std::back_inserter(objectives));
    if (settings)
        std::erase_if(objectives, [&](pugi::xml_node any) {
            return std::string_view(any.attribute("ID").value()) != settings.attribute("ID").value();
        });
    const pugi::xml_node objective = objectives.size() == 1 ? objectives.front() : pugi::xml_node();

    Optics optics{.aperture = positiveIn(objective, "LensNA"),
                  .refractiveIndex = positiveIn(settings, "RefractiveIndex")};
    const std::map<std::string_view, double> media{
        {"Air", 1}, {"Water", 1.333}, {"WaterDipping", 1.333}, {"Glycerol", 1.47}, {"Oil", 1.518}};
    if (const auto medium = media.find(objective.attribute("Immersion").value());
        medium != media.end() && !optics.refractiveIndex)
        optics.refractiveIndex = medium->second;
    return optics;
}

Acquisition omeAcquisition(pugi::xml_node pixels)
{
    Acquisition acquisition;
    const Optics objective = objectiveOf(pixels.parent());
    for (const pugi::xml_node channel : childrenNamed(pixels, "Channel")) {
        Optics& optics = acquisition.optics.emplace_back(objective);
        optics.wavelength =
            positiveIn(channel, "EmissionWavelength",
                       1000 * micrometresIn(channel.attribute("EmissionWavelengthUnit").as_string("nm")).value_or(0));
        optics.isConfocal =
            std::string_view(channel.attribute("AcquisitionMode").value()).find("Confocal") != std::string_view::npos;
    }
    if (const std::vector<pugi::xml_node> planes = childrenNamed(pixels, "Plane"); !planes.empty()) {
        // The schema's default unit, "reference frame", is micrometres in practice.
        const auto along = [plane = planes.front()](const std::string& name) {
            return parseNumber(plane.attribute(name.c_str()).value()).value_or(NAN) *
                   micrometresIn(plane.attribute((name + "Unit").c_str()).value()).value_or(1);
        };
        if (std::isfinite(along("PositionX") + along("PositionY")))
            acquisition.stagePosition = {along("PositionX"), along("PositionY")};
    }
    return acquisition;
}

OmePlaneRun readPlaneRun(pugi::xml_node tiffData, std::string_view fileUuid, std::string_view fileName)
{
    OmePlaneRun run{tiffData};
    for (const pugi::xml_node uuid : childrenNamed(tiffData, "UUID"))
        run.isInOtherFile |=
            fileUuid.empty() ? uuid.attribute("FileName").value() != fileName : trimmed(uuid.child_value()) != fileUuid;
    return run;
}

/// The Pixels elements of all images.
std::vector<OmePixels> readOmeImages(pugi::xml_node root, std::string_view fileName)
{
    std::vector<OmePixels> images;
    for (const pugi::xml_node image : childrenNamed(root, "Image")) {
        for (const pugi::xml_node element : childrenNamed(image, "Pixels")) {
            OmePixels& pixels = images.emplace_back(OmePixels{image.attribute("Name").value(), element});
            for (const pugi::xml_node channel : childrenNamed(element, "Channel"))
                pixels.samplesPerPixel = std::max(numberOf(channel, "SamplesPerPixel", 1), 1);
            for (const pugi::xml_node run : childrenNamed(element, "TiffData"))
                pixels.runs.push_back(readPlaneRun(run, root.attribute("UUID").value(), fileName));
        }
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
    const int first = std::min(numberOf(run.element, "IFD", 0), pages);
    const int count = numberOf(run.element, "PlaneCount", run.element.attribute("IFD") ? 1 : pages);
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
        const int channel = numberOf(run.element, "FirstC", 0);
        const int slice = numberOf(run.element, "FirstZ", 0);
        const int time = numberOf(run.element, "FirstT", 0);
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

OmeImage describeOmeImage(const OmePixels& pixels)
{
    return {pixels.imageName,
            omePixelSize(pixels.element),
            {},
            omeChannels(pixels.element),
            omeFrameInterval(pixels.element),
            omeAcquisition(pixels.element)};
}

/// As Hyperstack::inOrder() takes it. Empty if it is not valid.
std::string dimensionOrderOf(const OmePixels& pixels)
{
    const std::string order = replaced(toLower(pixels.element.attribute("DimensionOrder").value()), "xy", "");
    return std::ranges::is_permutation(order, std::string_view("czt")) ? order : "";
}

/// A run with no UUID element is in the file that holds the XML.
OmeDataset::File fileOfRun(const OmePlaneRun& run, const OmeDataset::File& own)
{
    const std::vector<pugi::xml_node> ids = childrenNamed(run.element, "UUID");
    if (ids.empty())
        return own;
    const std::string uuid(trimmed(ids.front().child_value()));
    return {ids.front().attribute("FileName").as_string(uuid == own.uuid ? own.name.c_str() : ""), uuid};
}

/// Each run ends where the next one starts, at the latest.
std::vector<OmeDataset::Plane> planesOfRuns(const Hyperstack& stack, const std::vector<OmePlaneRun>& runs,
                                            const std::function<int(const OmePlaneRun&)>& fileOf)
{
    constexpr int maxPages = maxPlanes;
    std::map<int, const OmePlaneRun*> byFirstPlane;
    for (const OmePlaneRun& run : runs) {
        const int channel = numberOf(run.element, "FirstC", 0);
        const int slice = numberOf(run.element, "FirstZ", 0);
        const int time = numberOf(run.element, "FirstT", 0);
        if (channel >= stack.channels || slice >= stack.slices || time >= stack.times)
            throw Error(ErrorKind::File, "its OME metadata has a TiffData outside its image");
        byFirstPlane[stack.pages[stack.indexOf(channel, slice, time)]] = &run;
    }
    std::vector<OmeDataset::Plane> planes(stack.pages.size());
    for (auto next = byFirstPlane.begin(); next != byFirstPlane.end();) {
        const auto [first, run] = *next++;
        const int planeCount = (next == byFirstPlane.end() ? static_cast<int>(planes.size()) : next->first) - first;
        const FrameRange directories = pagesOfRun(*run, planeCount, maxPages);
        const int file = fileOf(*run);
        for (int i = 0; i < directories.size(); ++i)
            planes[first + i] = {file, directories.begin + i};
    }
    return planes;
}

} // namespace

OmeLinks OmeLinks::parse(std::string_view text)
{
    pugi::xml_document xml;
    xml.load_buffer(text.data(), text.size());
    OmeLinks links;
    for (const pugi::xml_node root : childrenNamed(xml, "OME")) {
        links.uuid = root.attribute("UUID").value();
        for (const pugi::xml_node link : childrenNamed(root, "BinaryOnly"))
            links.metadataFile = link.attribute("MetadataFile").value();
        for (const OmePixels& image : readOmeImages(root, "")) {
            const auto fileOf = [&](const OmePlaneRun& run) { return fileOfRun(run, {"", links.uuid}); };
            links.namesSeveralFiles |=
                std::ranges::adjacent_find(image.runs, std::not_equal_to(), fileOf) != image.runs.end();
        }
    }
    return links;
}

OmeDataset OmeDataset::parse(std::string_view text, const std::string& fileName)
{
    pugi::xml_document xml;
    if (const pugi::xml_parse_result result = xml.load_buffer(text.data(), text.size()); !result)
        throw Error(ErrorKind::File, "its OME metadata is damaged: {}", toLower(result.description()));
    const pugi::xml_node root = xml.document_element();
    const File own{fileName, root.attribute("UUID").value()};

    OmeDataset dataset;
    std::map<File, int> indexOfFile;
    const auto fileOf = [&](const OmePlaneRun& run) {
        const auto [entry, isNew] = indexOfFile.try_emplace(fileOfRun(run, own), static_cast<int>(indexOfFile.size()));
        if (isNew)
            dataset.files.push_back(entry->first);
        return entry->second;
    };
    PlaneCounter counter;
    for (const OmePixels& pixels : readOmeImages(root, fileName)) {
        if (pixels.runs.empty())
            continue;
        const int channels = numberOf(pixels.element, "SizeC", 0) / pixels.samplesPerPixel;
        const int slices = numberOf(pixels.element, "SizeZ", 0);
        const int times = numberOf(pixels.element, "SizeT", 0);
        const std::string order = dimensionOrderOf(pixels);
        if (std::min({channels, slices, times}) < 1 || order.empty())
            throw Error(ErrorKind::File, "its OME metadata has an image with no valid sizes or DimensionOrder");
        counter.addSeries(1.0 * channels * slices * times);
        Image image{describeOmeImage(pixels)};
        image.described.hyperstack = Hyperstack::inOrder(channels, slices, times, order);
        image.planes = planesOfRuns(*image.described.hyperstack, pixels.runs, fileOf);
        if (std::ranges::any_of(image.planes, [](const Plane& plane) { return plane.file >= 0; }))
            dataset.images.push_back(std::move(image));
    }
    return dataset;
}

std::optional<OmeDescription> OmeDescription::parse(std::string_view text, int pages, const std::string& fileName)
{
    // After an error, the elements before it are still there.
    pugi::xml_document xml;
    xml.load_buffer(text.data(), text.size());
    const std::vector<pugi::xml_node> roots = childrenNamed(xml, "OME");
    if (roots.empty())
        return std::nullopt;
    std::vector<OmePixels> images = readOmeImages(roots.front(), fileName);
    dropRunsOfOtherFiles(images);

    OmeDescription description{.imageIndexOfPage = std::vector(pages, -1)};
    for (OmePixels& pixels : images) {
        if (pixels.runs.empty())
            pixels.runs.emplace_back();
        // The samples of an RGB page count as channels.
        const int channels = numberOf(pixels.element, "SizeC", 1) / pixels.samplesPerPixel;
        const int slices = numberOf(pixels.element, "SizeZ", 1);
        const int times = numberOf(pixels.element, "SizeT", 1);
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
        OmeImage& image = description.images.emplace_back(describeOmeImage(pixels));
        const std::string order = dimensionOrderOf(pixels);
        if (planes >= 1 && planes <= pages && !order.empty())
            image.hyperstack =
                mapPlanesToPages(Hyperstack::inOrder(channels, slices, times, order), pixels.runs, pages);
    }
    return description;
}

} // namespace ocellus::io
