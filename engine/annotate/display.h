#pragma once

#include "engine/core/appearance.h"
#include "engine/core/image.h"

#include <QImage>

namespace ocellus {

/// What decides how a picture's values are best shown.
struct Tones {
    std::vector<float> sample; ///< Finite values from all over it
    DisplayRange natural, stretched;
    bool isSigned = false; ///< It is grey, and has about as much below zero as above

    /// `sourceType` is that of the frame which the picture was made from.
    static Tones of(const Image& picture, SampleType sourceType);
};

/// An appearance, worked out for one picture.
struct Shading {
    DisplayRange range;
    ColourMap colours = ColourMap::Grey; ///< Never Automatic

    static Shading of(const Tones& tones, const Appearance& appearance = {});
    bool operator==(const Shading&) const = default;
};

/// From black to white.
const std::array<QRgb, 256>& paletteOf(ColourMap map);

/// Colours parts of `canvas`, on several threads. It has 32 bits a pixel and the picture's size. NaN is shown as the
/// black point.
void render(const Image& picture, const Shading& shading, std::span<const Box> parts, QImage& canvas);

/// All of it, in Format_RGB32.
QImage render(const Image& picture, const Shading& shading);

/// The picture, and then halved again and again until it is small. A NaN does not spread.
std::vector<Image> levelsOf(const Image& picture);

} // namespace ocellus
