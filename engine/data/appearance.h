#pragma once

#include "engine/data/detections.h"

#include <algorithm>
#include <cstdint>

namespace ocellus::inline data {

/// The values that are shown as the two ends of a colour map.
struct DisplayRange {
    float black = 0;
    float white = 255;
    bool operator==(const DisplayRange&) const = default;
};

/// How the display range is chosen.
enum class Contrast {
    Natural,   ///< 0..255 for an image that is still in the 8-bit range; otherwise like Stretched
    Stretched, ///< Each image's range without outliers, centred on zero if the values have both signs
    Fixed,
};
constexpr std::array<std::string_view, 3> contrastNames{"natural", "stretched", "fixed"};

/// With Grey, a colour image keeps its colours. Automatic is Diverging for signed grey values, and otherwise Grey.
enum class ColourMap { Automatic, Grey, Inverted, Viridis, Inferno, Diverging };
constexpr std::array<std::string_view, 6> colourMapNames{"automatic", "grey",    "inverted",
                                                         "viridis",   "inferno", "diverging"};

/// The layers drawn over an image: each kind of detection, the near misses, and track trails and numbers.
enum class Layer { Circles, Lines, Segments, Keypoints, Objects, NearMisses, Tracks };
constexpr std::array<std::string_view, 7> layerNames{"circles", "lines",       "segments", "keypoints",
                                                     "objects", "near-misses", "tracks"};

template <typename Detection>
constexpr Layer layerOf = static_cast<Layer>(std::ranges::find(layerNames, Schema<Detection>::plural) -
                                             layerNames.begin());

/// How one Layer is drawn.
struct LayerStyle {
    std::uint32_t colour = 0; ///< 0xRRGGBB. Near misses use the colour of their own kind.
    double width = 1.5;
    bool isShown = true;

    static constexpr double minWidth = 0.5, maxWidth = 8;
    bool operator==(const LayerStyle&) const = default;
};

/// Display settings for a result, on screen and in exports. They never change a pixel value or a measurement.
struct Appearance {
    Contrast contrast = Contrast::Natural;
    DisplayRange range; ///< For Contrast::Fixed
    ColourMap colours = ColourMap::Grey;

    /// The defaults are the colour-blind-safe Okabe-Ito palette.
    std::array<LayerStyle, layerNames.size()> layers{
        {{0xE69F00}, {0x56B4E9}, {0xF0E442}, {0x00C08B}, {0xE07FB5}, {}, {0x56B4E9}}};

    /// These apply to exports. A scale bar needs a pixel size.
    bool hasScaleBar = false;
    bool hasTimeStamp = false;

    LayerStyle& operator[](Layer layer) { return layers.at(static_cast<std::size_t>(layer)); }
    const LayerStyle& operator[](Layer layer) const { return layers.at(static_cast<std::size_t>(layer)); }
    bool operator==(const Appearance&) const = default;
};

} // namespace ocellus::inline data
