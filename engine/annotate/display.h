#pragma once

#include "engine/core/appearance.h"
#include "engine/core/image.h"

#include <QImage>

namespace ocellus {

/// What decides how a picture's values are best shown.
struct IntensityStats {
    std::vector<float> sample; ///< Finite values from all over it
    DisplayRange naturalRange, stretchedRange;
    bool isSigned = false; ///< It is grey, and has about as much below zero as above

    /// `sourceType` is that of the frame which the picture was made from.
    static IntensityStats of(const Image& image, SampleType sourceType);
};

/// An appearance, worked out for one picture.
struct DisplayMapping {
    DisplayRange range;
    ColourMap colours = ColourMap::Grey; ///< Never Automatic

    static DisplayMapping of(const IntensityStats& intensityStats, const Appearance& appearance = {});
    bool operator==(const DisplayMapping&) const = default;
};

/// From black to white.
const std::array<QRgb, 256>& paletteOf(ColourMap map);

/// Colours parts of `canvas`, on several threads. It has 32 bits a pixel and the picture's size. NaN is shown as the
/// black point.
void render(const Image& image, const DisplayMapping& displayMapping, std::span<const Box> parts, QImage& canvas);

/// All of it, in Format_RGB32.
QImage render(const Image& image, const DisplayMapping& displayMapping);

/// The picture, and then halved again and again until it is small. A NaN does not spread.
std::vector<Image> mipmapsOf(const Image& image);

} // namespace ocellus
