#include "engine/io/tiff/tiff_pyramid.h"

#include "engine/base/ordered_queue.h"
#include "engine/data/mosaic.h"
#include "engine/data/opencv_view.h"
#include "engine/platform/host_limits.h"
#include "engine/platform/scratch_file.h"

#include <opencv2/imgproc.hpp>
#include <pugixml.hpp>

#include <sstream>

namespace ocellus::io {
namespace {

constexpr int tileSide = 512, halfSide = tileSide / 2;

/// Tiles of one row are rendered together, since they read the same rows of the input.
constexpr int tilesPerTask = 8;

/// Gives the pixels of a box of whole tiles, which may reach past the level.
using LevelReader = std::function<Image(const Box&)>;

/// Writes one level as a directory, and returns the reader of the next, whose pixels wait in a scratch file.
LevelReader writeLevel(TiffFile& tiff, Size size, PixelFormat tile, const LevelReader& read)
{
    const int channels = tile.shape.channels;
    tiff.set(TIFFTAG_IMAGEWIDTH, size.width);
    tiff.set(TIFFTAG_IMAGELENGTH, size.height);
    tiff.set(TIFFTAG_TILEWIDTH, tileSide);
    tiff.set(TIFFTAG_TILELENGTH, tileSide);
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, channels);
    tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    tiff.set(TIFFTAG_PHOTOMETRIC, channels == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    tiff.setSampleType(tile.type);

    const Box tiles = Box::of({ceilDiv(size.width, tileSide), ceilDiv(size.height, tileSide)});
    const PixelFormat half{{halfSide, halfSide, channels}, tile.type};
    const auto halves = std::make_shared<platform::ScratchFile>();
    const auto renderRun = [&](Box run) -> OrderedQueue::InOrder {
        const Image strip =
            read({run.left * tileSide, run.top * tileSide, run.right * tileSide, run.bottom * tileSide});
        std::vector<std::pair<Image, Image>> parts;
        for (int i = 0; i < run.width(); ++i) {
            const auto& [whole, halved] = parts.emplace_back(
                strip.cropped(Box::of({tileSide, tileSide}).translated(i * tileSide, 0)), Image(half.shape, half.type));
            cv::resize(asMat(whole), asMat(halved), {halfSide, halfSide}, 0, 0, cv::INTER_AREA);
        }
        return [&, parts, first = run.top * tiles.width() + run.left]() mutable {
            for (auto& [whole, halved] : parts) {
                const auto bytes = static_cast<tmsize_t>(whole.bytes().size());
                tiff.require(TIFFWriteRawTile(tiff.handle(), first++, whole.bytes().data(), bytes) == bytes);
                halves->append(halved.bytes());
            }
        };
    };
    OrderedQueue queue(platform::coreCount(), std::min(std::size_t{512} << 20, platform::hostMemory().bytes / 4));
    constexpr std::size_t copies = 6; // While they are blended, as floats
    for (int row = 0; row < tiles.height(); ++row) {
        for (int column = 0; column < tiles.width(); column += tilesPerTask)
            queue.push(copies * tilesPerTask * tile.bytes(),
                       [&, run = Box{column, row, column + tilesPerTask, row + 1}.intersected(tiles)] {
                           return renderRun(run);
                       });
    }
    queue.finish();
    tiff.require(TIFFWriteDirectory(tiff.handle()) == 1);

    return [=](const Box& part) {
        Image joined = Image::zeros({{part.width(), part.height(), channels}, half.type});
        Image one(half.shape, half.type);
        const Box wanted =
            Box{part.left / halfSide, part.top / halfSide, part.right / halfSide, part.bottom / halfSide}.intersected(
                tiles);
        for (int i = 0; i < wanted.width() * wanted.height(); ++i) {
            const auto [row, column] = std::div(i, wanted.width());
            halves->read(half.bytes() * ((wanted.top + row) * tiles.width() + wanted.left + column), one.bytes());
            asMat(one).copyTo(asMat(joined)({column * halfSide, row * halfSide, halfSide, halfSide}));
        }
        return joined;
    };
}

} // namespace

std::string omeDescriptionOfMosaic(const Frame& frame, int frameCount)
{
    const pugi::xml_document xml; // Its nodes are handles, through which it is changed.
    const auto add = [](pugi::xml_node parent, const char* name,
                        const std::vector<std::pair<const char*, std::string>>& attributes) {
        pugi::xml_node child = parent.append_child(name);
        for (const auto& [key, value] : attributes)
            child.append_attribute(key) = value.c_str();
        return child;
    };
    const int channels = frame.image.shape().channels;
    const int slices = frame.series && frameCount % frame.series->slices == 0 ? frame.series->slices : 1;
    const Size size = frame.mosaic->layout.size;
    const pugi::xml_node image = add(add(xml, "OME", {{"xmlns", "http://www.openmicroscopy.org/Schemas/OME/2016-06"}}),
                                     "Image", {{"ID", "Image:0"}});
    pugi::xml_node pixels =
        add(image, "Pixels",
            {{"ID", "Pixels:0"},
             {"DimensionOrder", "XYCZT"},
             {"Type", std::string(frame.image.type() == SampleType::Float32 ? "float" : nameOf(frame.image.type()))},
             {"SizeX", std::to_string(size.width)},
             {"SizeY", std::to_string(size.height)},
             {"SizeC", std::to_string(channels)},
             {"SizeZ", std::to_string(slices)},
             {"SizeT", std::to_string(frameCount / slices)}});
    if (frame.pixelSize) {
        pixels.append_attribute("PhysicalSizeX") = frame.pixelSize->x / frame.mosaic->reduction;
        pixels.append_attribute("PhysicalSizeY") = frame.pixelSize->y / frame.mosaic->reduction;
    }
    if (frame.pixelSize && frame.pixelSize->z)
        pixels.append_attribute("PhysicalSizeZ") = *frame.pixelSize->z;
    if (frame.rate && frameCount > slices)
        pixels.append_attribute("TimeIncrement") = 1 / *frame.rate;
    for (int channel = 0; channel < (frame.isColour() ? 1 : channels); ++channel) {
        pugi::xml_node element =
            add(pixels, "Channel",
                {{"ID", fmt::format("Channel:0:{}", channel)}, {"SamplesPerPixel", frame.isColour() ? "3" : "1"}});
        const Channel stated =
            frame.series && channel < std::ssize(frame.series->channels) ? frame.series->channels[channel] : Channel();
        if (!stated.name.empty())
            element.append_attribute("Name") = stated.name.c_str();
        if (stated.colour)
            element.append_attribute("Color") = static_cast<int>(*stated.colour << 8U | 0xFFU);
    }
    pixels.append_child("TiffData");
    std::ostringstream text;
    xml.save(text);
    return text.str();
}

void writeMosaicPages(TiffFile& tiff, const Frame& frame)
{
    std::vector sizes{frame.mosaic->layout.size};
    while (std::max(sizes.back().width, sizes.back().height) > tileSide)
        sizes.push_back({ceilDiv(sizes.back().width, 2), ceilDiv(sizes.back().height, 2)});
    const int pages = frame.isColour() ? 1 : frame.image.shape().channels;
    for (int page = 0; page < pages; ++page) {
        if (std::vector<toff_t> offsets(sizes.size() - 1); !offsets.empty())
            tiff.set(TIFFTAG_SUBIFD, static_cast<int>(offsets.size()), offsets.data());
        LevelReader read = [&](const Box& part) {
            return pages == 1 ? frame.mosaic->render(part) : frame.mosaic->render(part).channel(page);
        };
        for (const Size& size : sizes) {
            if (&size != sizes.data())
                tiff.set(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
            read = writeLevel(tiff, size, {{tileSide, tileSide, frame.isColour() ? 3 : 1}, frame.image.type()}, read);
        }
    }
}

} // namespace ocellus::io
