#pragma once

#include "engine/data/appearance.h"
#include "engine/data/frame.h"
#include "engine/data/image.h"

#include <QImage>

namespace ocellus::render {

/// How one channel adds to a composite.
struct ChannelMapping {
    std::string name;
    std::uint32_t colour = 0xFFFFFF;
    DisplayRange range;
    bool isShown = true;
    bool operator==(const ChannelMapping&) const = default;
};

/// Statistics of an image's pixel values, from which its display range is chosen.
struct IntensityStats {
    std::vector<float> sample; ///< Finite values sampled from the whole image
    DisplayRange naturalRange, stretchedRange;
    bool isSigned = false; ///< Grey, with a comparable range below and above zero

    /// The defaults for a composite, from the file and the pixels. Empty for a grey or an RGB image.
    std::vector<ChannelMapping> channels;
    std::vector<DisplayRange> stretchedChannels;

    /// `source` is the input frame that `image` was computed from. It need not have pixels.
    static IntensityStats of(const Image& image, const Frame& source);
    static IntensityStats of(const Image& image) { return of(image, {.image = image}); }
};

/// The display range and colour map that an Appearance resolves to for one image.
struct DisplayMapping {
    DisplayRange range;
    ColourMap colours = ColourMap::Grey;  ///< Never Automatic
    std::vector<ChannelMapping> channels; ///< For a composite, which uses these instead

    static DisplayMapping of(const IntensityStats& intensityStats, const Appearance& appearance = {});
    bool operator==(const DisplayMapping&) const = default;
};

/// The colour map's lookup table, from the black point to the white point.
const std::array<QRgb, 256>& paletteOf(ColourMap map);

/// Renders `parts` of the image into `canvas`, on several threads. `canvas` must be 32-bit and of the image's size. NaN
/// is shown as the black point.
void render(const Image& image, const DisplayMapping& displayMapping, std::span<const Box> parts, QImage& canvas);

/// Likewise for one part, on the calling thread.
void render(const Image& image, const DisplayMapping& displayMapping, const Box& part, QImage& canvas);

/// Renders the whole image, in Format_RGB32.
QImage render(const Image& image, const DisplayMapping& displayMapping);

/// The image, followed by successively halved copies down to a small size. NaN does not spread to its neighbours.
std::vector<Image> mipmapsOf(const Image& image);

} // namespace ocellus::render
