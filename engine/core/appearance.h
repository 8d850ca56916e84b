#pragma once

#include "engine/core/detections.h"

#include <algorithm>
#include <cstdint>

namespace ocellus {

/// The values that are shown as the two ends of a colour map.
struct DisplayRange {
    float black = 0;
    float white = 255;
    bool operator==(const DisplayRange&) const = default;
};

enum class Contrast {
    Natural,   ///< 0..255 for what is still an ordinary 8-bit picture, and else as Stretched
    Stretched, ///< Over the bulk of each picture's values, with zero in the middle if they have both signs
    Fixed,
};
constexpr std::array<std::string_view, 3> contrastNames{"natural", "stretched", "fixed"};

/// With Grey, a colour picture keeps its colours. Automatic is Diverging for grey values of both signs, and else Grey.
enum class ColourMap { Automatic, Grey, Inverted, Viridis, Inferno, Diverging };
constexpr std::array<std::string_view, 6> colourMapNames{"automatic", "grey",    "inverted",
                                                         "viridis",   "inferno", "diverging"};

/// What is drawn over a picture: each kind of finding, the near misses, and the trails and numbers of tracks.
enum class Layer { Circles, Lines, Segments, Keypoints, Objects, NearMisses, Tracks };
constexpr std::array<std::string_view, 7> layerNames{"circles", "lines",       "segments", "keypoints",
                                                     "objects", "near-misses", "tracks"};

template <typename Detection>
constexpr Layer layerOf = static_cast<Layer>(std::ranges::find(layerNames, Schema<Detection>::plural) -
                                             layerNames.begin());

struct LayerStyle {
    std::uint32_t colour = 0; ///< 0xRRGGBB. A near miss takes that of its kind.
    double width = 1.5;
    bool isShown = true;

    static constexpr double minWidth = 0.5, maxWidth = 8;
    bool operator==(const LayerStyle&) const = default;
};

/// How a result is drawn, on the screen and in exports. It never changes a value.
struct Appearance {
    Contrast contrast = Contrast::Natural;
    DisplayRange range; ///< For Contrast::Fixed
    ColourMap colours = ColourMap::Grey;

    /// In Okabe and Ito's colours, which colour-blind people can tell apart.
    std::array<LayerStyle, layerNames.size()> layers{
        {{0xE69F00}, {0x56B4E9}, {0xF0E442}, {0x00C08B}, {0xE07FB5}, {}, {0x56B4E9}}};

    /// In exports. A scale bar needs a pixel size.
    bool hasScaleBar = false;
    bool hasTimeStamp = false;

    LayerStyle& operator[](Layer layer) { return layers.at(static_cast<std::size_t>(layer)); }
    const LayerStyle& operator[](Layer layer) const { return layers.at(static_cast<std::size_t>(layer)); }
    bool operator==(const Appearance&) const = default;
};

} // namespace ocellus
