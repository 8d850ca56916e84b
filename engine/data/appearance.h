#pragma once

#include "engine/data/schema.h"
#include "engine/data/series.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

namespace ocellus::inline data {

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

/// The layers besides those of the detectors. Near misses take the colour of their own kind.
constexpr Layer nearMissLayer{"near-misses", "near-miss"};
constexpr Layer labelLayer{"labels", "label"}; ///< Fills each particle with a colour of its own
constexpr Layer trackLayer{"tracks", "track", 0x56B4E9};
constexpr Layer tileLayer{"tiles", "tile", 0xFFFFFF}; ///< The outlines and links of a mosaic's tiles

/// How one Layer is drawn.
struct LayerStyle {
    std::uint32_t colour = 0; ///< 0xRRGGBB.
    double width = 1.5;
    bool isShown = true;

    static constexpr double minWidth = 0.5, maxWidth = 8;
    bool operator==(const LayerStyle&) const = default;
};

/// How one channel of a composite is shown. What is unset comes from the file, or else from the pixels.
struct ChannelStyle {
    std::optional<std::uint32_t> colour;
    std::optional<DisplayRange> range;
    std::optional<bool> isShown;
    bool operator==(const ChannelStyle&) const = default;
};

/// Display settings for a result, on screen and in exports. They never change a pixel value or a measurement.
struct Appearance {
    Contrast contrast = Contrast::Natural;
    DisplayRange range; ///< For Contrast::Fixed
    ColourMap colours = ColourMap::Grey;
    std::map<int, ChannelStyle> channels; ///< By channel, for an image whose channels are not RGB

    std::map<std::string, LayerStyle, std::less<>> layers; ///< By name, the styles that differ from the default
    double widthFactor = 1; ///< Scales all lines, for output at another size. It is not saved.

    /// These apply to exports. A scale bar needs a pixel size.
    bool hasScaleBar = false;
    bool hasTimeStamp = false;

    LayerStyle styleOf(const Layer& layer) const
    {
        const auto changed = layers.find(layer.name);
        LayerStyle style = changed == layers.end() ? LayerStyle{layer.colour} : changed->second;
        style.width = std::max(style.width * widthFactor, LayerStyle::minWidth);
        return style;
    }

    void setStyle(const Layer& layer, const LayerStyle& style)
    {
        layers.erase(std::string(layer.name));
        if (style != LayerStyle{layer.colour})
            layers.emplace(layer.name, style);
    }

    void setShown(const Layer& layer, bool isShown)
    {
        LayerStyle style = styleOf(layer);
        style.isShown = isShown;
        setStyle(layer, style);
    }

    bool operator==(const Appearance&) const = default;
};

} // namespace ocellus::inline data
