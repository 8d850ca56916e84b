#include "engine/io/zarr/zarr_reader.h"

#include "engine/base/paths.h"
#include "engine/base/text.h"
#include "engine/data/units.h"
#include "engine/io/plane_grid.h"
#include "engine/io/stated_values.h"
#include "engine/io/zarr/zarr_array.h"
#include "engine/io/zarr/zarr_json.h"

#include <algorithm>
#include <filesystem>

// The metadata is that of the OME-NGFF specification, versions 0.1 to 0.5.

namespace ocellus::io {
namespace {

constexpr std::array zarrMetadataFiles{"zarr.json", ".zarray", ".zattrs", ".zgroup"};

/// The OME attributes of a group.
ZarrJson omeAttributesOf(const std::string& folder)
{
    const ZarrJson version3 = readZarrJson(folder, "zarr.json");
    const ZarrJson attributes = version3.is_null() ? readZarrJson(folder, ".zattrs") : memberOf(version3, "attributes");
    return attributes.contains("ome") ? memberOf(attributes, "ome") : attributes;
}

/// One array, and the meaning of its axes.
struct ZarrImage {
    ZarrArray array;
    std::string axes; ///< A letter of "tczyx" for each, or another for an axis of size 1
    std::optional<PixelSize> pixelSize;
    bool isColour = false; ///< A page is then RGB, and otherwise one channel
    int firstPage = 0;

    int sizeAlong(char axis) const
    {
        return axes.find(axis) == std::string::npos ? 1 : static_cast<int>(array.layout().shape[axes.find(axis)]);
    }

    int pagesPerFrame() const { return isColour ? 1 : sizeAlong('c'); }

    Image readPlane(int channel, int frame, const Allocator& allocate) const
    {
        ZarrIndex position(axes.size());
        for (const auto& [axis, index] :
             {std::pair('c', channel), {'z', frame % sizeAlong('z')}, {'t', frame / sizeAlong('z')}}) {
            if (index > 0)
                position[axes.find(axis)] = index;
        }
        return array.readPlane(position, axes.find('y'), axes.find('x'), allocate);
    }
};

class ZarrPages : public FrameSource {
public:
    /// Returns the pages of the image's planes.
    Hyperstack add(ZarrImage image)
    {
        const ZarrLayout& layout = image.array.layout();
        const bool isValid = image.axes.size() == layout.shape.size() && std::ranges::all_of("tczyx", [&](char axis) {
                                 const auto count = std::ranges::count(image.axes, axis);
                                 return axis == 'y' || axis == 'x' ? count == 1 : count <= 1;
                             });
        if (!isValid)
            throw Error(ErrorKind::File, "the axes \"{:.20}\" do not suit its Zarr array, which has {}", image.axes,
                        layout.shape.size());
        for (std::size_t axis = 0; axis < layout.shape.size(); ++axis) {
            if (std::string_view("tczyx").find(image.axes[axis]) == std::string_view::npos && layout.shape[axis] > 1)
                throw Error(ErrorKind::File,
                            "axis {} of its Zarr array is not time, channel or space. Save each of its "
                            "positions as an image of its own",
                            axis);
        }
        const Shape shape = checkedShape(image.sizeAlong('x'), image.sizeAlong('y'), image.isColour ? 3 : 1);
        constexpr double maxChunks = 1 << 18;
        if (std::ceil(1.0 * shape.width / layout.chunkShape[image.axes.find('x')]) *
                std::ceil(1.0 * shape.height / layout.chunkShape[image.axes.find('y')]) >
            maxChunks)
            throw Error(ErrorKind::File, "a plane of it has more than {} chunks, which is the limit", maxChunks);
        counter_.addSeries(1.0 * image.pagesPerFrame() * image.sizeAlong('z') * image.sizeAlong('t'));

        Hyperstack planes =
            Hyperstack::inOrder(image.pagesPerFrame(), image.sizeAlong('z'), image.sizeAlong('t'), "czt");
        for (int& page : planes.pages)
            page += count_;
        image.firstPage = count_;
        count_ += static_cast<int>(planes.pages.size());
        images_.push_back(std::move(image));
        return planes;
    }

    int frameCount() const override { return count_; }

    Frame read(int index, const Allocator& allocate) override
    {
        const ZarrImage& image = *std::prev(std::ranges::upper_bound(images_, index, {}, &ZarrImage::firstPage));
        const int page = index - image.firstPage;
        if (!image.isColour) {
            return {.image = image.readPlane(page % image.pagesPerFrame(), page / image.pagesPerFrame(), allocate),
                    .pixelSize = image.pixelSize};
        }
        Image colours({image.sizeAlong('x'), image.sizeAlong('y'), 3}, image.array.layout().format.sampleType(),
                      allocate);
        for (int channel = 0; channel < 3; ++channel)
            colours.setChannels(channel, image.readPlane(channel, page, allocateOnHeap));
        return {.image = colours, .pixelSize = image.pixelSize};
    }

private:
    std::vector<ZarrImage> images_;
    PlaneCounter counter_;
    int count_ = 0;
};

/// An axis of a multiscale image, with its step and origin in its own unit.
struct NgffAxis {
    std::string unit;
    double scale = NAN, translation = NAN;
};

/// Axes are told apart by their type if they have one. The spatial ones end in y and x, unless their names differ.
std::string ngffAxisLetters(const ZarrJson& axes)
{
    std::string letters;
    for (const ZarrJson& axis : axes) {
        const std::string name = toLower(jsonText(memberOf(axis, "name"), jsonText(axis)));
        const std::string type = jsonText(memberOf(axis, "type"));
        if (type == "time" || type == "channel")
            letters += type.front();
        else if (name.size() == 1 && std::string_view("tczyx").find(name) != std::string_view::npos)
            letters += name;
        else
            letters += type == "space" ? 's' : '?';
    }
    for (const char letter : {'x', 'y', 'z'}) {
        if (letters.find(letter) == std::string::npos && letters.find('s') != std::string::npos)
            letters[letters.rfind('s')] = letter;
    }
    return letters;
}

/// Applies the transformations of the first resolution, and then those of all.
NgffAxis ngffAxisOf(const ZarrJson& multiscale, std::size_t index)
{
    NgffAxis axis{jsonText(memberOf(elementOf(memberOf(multiscale, "axes"), index), "unit"))};
    for (const ZarrJson* owner : {&elementOf(memberOf(multiscale, "datasets"), 0), &multiscale}) {
        for (const ZarrJson& step : memberOf(*owner, "coordinateTransformations")) {
            if (step.contains("scale") && index != std::string::npos) {
                const ZarrJson& factor = elementOf(memberOf(step, "scale"), index);
                if (!factor.is_number())
                    throw Error(ErrorKind::File, "its OME-Zarr \"scale\" does not have a number for each axis");
                axis.scale = (std::isnan(axis.scale) ? 1 : axis.scale) * factor.get<double>();
                axis.translation *= factor.get<double>();
            }
            if (const ZarrJson& shift = elementOf(memberOf(step, "translation"), index); shift.is_number())
                axis.translation = (std::isnan(axis.translation) ? 0 : axis.translation) + shift.get<double>();
        }
    }
    return axis;
}

std::vector<Channel> omeroChannels(const ZarrJson& attributes)
{
    std::vector<Channel> channels;
    for (const ZarrJson& stated : memberOf(memberOf(attributes, "omero"), "channels")) {
        Channel& channel = channels.emplace_back(
            Channel{jsonText(memberOf(stated, "label")), parseHexColour(jsonText(memberOf(stated, "color")))});
        const double start = jsonNumber(memberOf(memberOf(stated, "window"), "start"), NAN);
        const double end = jsonNumber(memberOf(memberOf(stated, "window"), "end"), NAN);
        if (std::abs(start) + std::abs(end) < std::numeric_limits<float>::max() &&
            static_cast<float>(start) < static_cast<float>(end))
            channel.range = {static_cast<float>(start), static_cast<float>(end)};
    }
    return channels;
}

/// The specification has no mark for RGB, so it is known by the names of its channels.
bool areRedGreenAndBlue(std::span<const Channel> channels)
{
    return std::ranges::equal(channels, std::array{0, 1, 2}, [](const Channel& channel, int component) {
        const Channel expected = componentOf({}, component);
        return toLower(channel.name) == expected.name && channel.colour == expected.colour;
    });
}

class ZarrCollector {
public:
    void addPlainArray(const std::string& folder, std::string_view givenAxes)
    {
        ZarrImage image{ZarrArray(folder), toLower(givenAxes)};
        const ZarrLayout& layout = image.array.layout();
        if (image.axes.empty())
            image.axes = layout.statedAxes;
        if (image.axes.empty() && layout.shape.size() > 3)
            throw Error(ErrorKind::Usage, "its Zarr array does not name its {} axes. Name them with --axes, as in tzyx",
                        layout.shape.size());
        if (image.axes.empty())
            image.axes = std::string_view(layout.shape.size() == 3 && layout.shape[2] == 3 ? "yxc" : "tyx")
                             .substr(3 - layout.shape.size());
        image.isColour =
            image.axes.size() == layout.shape.size() && image.axes.back() == 'c' && image.sizeAlong('c') == 3;
        opened_.series.push_back({pages_->add(std::move(image))});
    }

    /// A plate holds wells, and a well or a collection holds images.
    void addGroup(const std::string& folder, const std::string& name, int depth)
    {
        constexpr int maxDepth = 2;
        if (++groups_ > 2 * maxSeries || depth > maxDepth)
            throw Error(ErrorKind::File, "its OME-Zarr groups are too many, or nested more than {} deep", maxDepth);
        const ZarrJson attributes = omeAttributesOf(folder);
        if (attributes.contains("multiscales")) {
            addImage(folder, attributes, name);
            return;
        }
        const std::vector<std::string> members = membersOf(folder, attributes);
        if (members.empty())
            throw Error(ErrorKind::File,
                        "the Zarr group \"{}\" is not an OME-Zarr image, well or plate. Open the "
                        "folder of an image or an array inside it",
                        folder);
        for (const std::string& member : members)
            addGroup(pathWithin(folder, member), name.empty() ? member : fmt::format("{}/{}", name, member), depth + 1);
    }

    OpenedFile finish()
    {
        opened_.pages = pages_;
        return std::move(opened_);
    }

private:
    static std::vector<std::string> membersOf(const std::string& folder, const ZarrJson& attributes)
    {
        std::vector<std::string> members;
        for (const auto& [kind, list] : {std::pair("plate", "wells"), {"well", "images"}}) {
            for (const ZarrJson& member : memberOf(memberOf(attributes, kind), list))
                members.push_back(jsonText(memberOf(member, "path")));
        }
        if (!members.empty() || !attributes.contains("bioformats2raw.layout"))
            return members;
        const ZarrJson collection = omeAttributesOf(folder + "/OME");
        for (const ZarrJson& member : memberOf(collection, "series"))
            members.push_back(jsonText(member));
        while (!collection.contains("series") && isZarr(fmt::format("{}/{}", folder, members.size())))
            members.push_back(std::to_string(members.size()));
        return members;
    }

    void addImage(const std::string& folder, const ZarrJson& attributes, const std::string& name)
    {
        const ZarrJson& multiscale = elementOf(memberOf(attributes, "multiscales"), 0);
        if (multiscale.contains("coordinateSystems"))
            throw Error(ErrorKind::File,
                        "it is OME-Zarr 0.6 or later, which Ocellus does not read. Save it as 0.4 or 0.5");
        const std::string array = jsonText(memberOf(elementOf(memberOf(multiscale, "datasets"), 0), "path"));
        if (array.empty())
            throw Error(ErrorKind::File, "its OME-Zarr \"multiscales\" names no array");
        ZarrImage image{ZarrArray(pathWithin(folder, array)),
                        multiscale.contains("axes") ? ngffAxisLetters(memberOf(multiscale, "axes")) : "tczyx"};
        const auto axis = [&](char letter) { return ngffAxisOf(multiscale, image.axes.find(letter)); };
        const auto micrometres = [&](char letter, double NgffAxis::*field) {
            const NgffAxis along = axis(letter);
            return along.*field * micrometresIn(along.unit).value_or(NAN);
        };

        StoredSeries series{.name = name.empty() ? jsonText(memberOf(multiscale, "name")) : name,
                            .channels = omeroChannels(attributes),
                            .frameInterval = ifPositive(axis('t').scale * secondsIn(axis('t').unit).value_or(NAN))};
        const std::optional<double> width = ifPositive(micrometres('x', &NgffAxis::scale));
        const std::optional<double> height = ifPositive(micrometres('y', &NgffAxis::scale));
        if (width && height)
            image.pixelSize = {*width, *height, ifPositive(micrometres('z', &NgffAxis::scale))};
        if (const std::array corner{micrometres('x', &NgffAxis::translation), micrometres('y', &NgffAxis::translation)};
            std::isfinite(corner[0] + corner[1]))
            series.acquisition.stagePosition = corner;
        image.isColour = image.axes.size() == image.array.layout().shape.size() && image.sizeAlong('c') == 3 &&
                         areRedGreenAndBlue(series.channels);
        opened_.isCalibrated |= image.pixelSize.has_value();
        series.planes = pages_->add(std::move(image));
        opened_.series.push_back(std::move(series));
    }

    std::shared_ptr<ZarrPages> pages_ = std::make_shared<ZarrPages>();
    OpenedFile opened_;
    int groups_ = 0;
};

std::vector<std::string> zarrMetadataIn(const std::string& folder)
{
    std::vector<std::string> found;
    for (const char* name : zarrMetadataFiles) {
        const std::string path = joinPath(folder, name);
        if (std::error_code ignored; std::filesystem::exists(path, ignored))
            found.push_back(path);
    }
    return found;
}

} // namespace

bool isZarr(const std::string& path)
{
    std::error_code ignored;
    return std::filesystem::is_directory(path, ignored) && !zarrMetadataIn(path).empty();
}

OpenedFile openZarr(const std::string& path, std::string_view axes)
{
    ZarrCollector collector;
    if (memberOf(readZarrJson(path, "zarr.json"), "node_type") == "array" || !readZarrJson(path, ".zarray").is_null())
        collector.addPlainArray(path, axes);
    else
        collector.addGroup(path, "", 0);
    OpenedFile opened = collector.finish();
    opened.furtherFiles = zarrMetadataIn(path);
    return opened;
}

} // namespace ocellus::io
